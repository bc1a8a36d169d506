import subprocess
import sys

import workbench as wb


def test_every_public_name_resolves():
    assert all(getattr(wb, name) is not None for name in wb.__all__)


def test_importing_and_splitting_loads_no_heavy_library():
    code = "import sys, workbench as wb; wb.Study(wb.datasets.bfi()); wb.explore, wb.confirm; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"numba", "matplotlib", "ipywidgets", "anywidget", "networkx", "scipy.stats"} & set(loaded)
