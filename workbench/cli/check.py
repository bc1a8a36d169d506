"""``workbench check``: does this installation work? It needs no network."""

import argparse
import platform
import subprocess
import sys
import tempfile
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from typing import Any

import workbench as wb

_REINSTALL = "Install again into a new environment, as the README says."
_KERNEL_WAIT = 120  # seconds; a first start on a slow laptop takes long


def add_parser(commands: Any) -> None:
    parser = commands.add_parser(
        "check",
        help="check that the installation works",
        description="Try everything that a class needs. This also compiles the fast loops, which is done only once.",
    )
    parser.set_defaults(run=run)


def _expect(holds: object, problem: str) -> None:
    if not holds:
        raise RuntimeError(problem)


def _numbers() -> None:
    exploration, confirmation = wb.split(wb.datasets.bfi(), seed=1)
    edge = wb.explore(exploration).ds["weight"].loc["N1", "N2"].item()
    factor = wb.confirm(confirmation, "A5--E4 > A3--E3 > 0").bf("H1", "complement")
    _expect(abs(edge - 0.543) < 0.005, f"an edge that should be 0.543 is {edge:.3f}")
    _expect(abs(factor - 138) < 7, f"a Bayes factor that should be 138 is {factor:.0f}")


def _loops() -> None:
    wb.cross_validate(wb.datasets.phq9(), scheme=wb.KFold(2), progress=False)


def _figures() -> None:
    with tempfile.TemporaryDirectory() as folder:
        network = wb.explore(wb.datasets.phq9())
        network.export(Path(folder, "network.png"))
        network.save(Path(folder, "network.nc"))
        _expect(wb.load(Path(folder, "network.nc")) == network, "a saved network came back changed")


def _panels() -> None:
    from jupyter_core.paths import jupyter_path

    panel = wb.ExplorePanel(wb.datasets.phq9())
    _expect(panel.result is not None, panel.error)
    panel.close()
    for extension in ("anywidget", "@jupyter-widgets/jupyterlab-manager"):
        found = any(Path(folder, extension).is_dir() for folder in jupyter_path("labextensions"))
        _expect(found, f"JupyterLab lacks the extension {extension}")


def _kernel() -> None:
    from jupyter_client.manager import run_kernel

    with run_kernel(startup_timeout=_KERNEL_WAIT, stderr=subprocess.DEVNULL) as kernel:
        client: Any = kernel  # a blocking one, which its annotation does not say
        reply = client.execute("import workbench; workbench.Study", reply=True, timeout=_KERNEL_WAIT)["content"]
    _expect(reply["status"] == "ok", f"its Python says: {reply.get('evalue')}")


def _folder() -> None:
    tempfile.TemporaryFile(dir=Path.cwd()).close()


_CHECKS: list[tuple[str, Callable[[], None], str]] = [
    ("The example data give the right numbers", _numbers, _REINSTALL),
    ("The fast loops compile", _loops, _REINSTALL),
    ("Figures and saved files work", _figures, _REINSTALL),
    ("The panels are installed", _panels, _REINSTALL),
    (
        "A notebook can use workbench",
        _kernel,
        f'Jupyter may be starting another Python. Run: "{sys.executable}" -m ipykernel install --user',
    ),
    ("Your work can be saved in this folder", _folder, "Change to a folder of your own, such as Documents."),
]


def run(_: argparse.Namespace) -> int:
    print(f"workbench {version('ggm-workbench')}, Python {platform.python_version()}, {platform.platform(terse=True)}")
    failures = 0
    for claim, check, remedy in _CHECKS:
        try:
            check()
        except Exception as error:  # a broken installation can raise anything, and the other checks still help
            failures += 1
            print(f"FAILED  {claim}\n        {type(error).__name__}: {error}\n        {remedy}", flush=True)
        else:
            print(f"ok      {claim}", flush=True)
    print("Not ready. If the advice does not help, send this text to your teacher." if failures else "You are ready.")
    return int(failures > 0)
