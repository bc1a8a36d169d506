import subprocess
import sys

import h5py
import pytest
import xarray as xr

import workbench as wb
from tests.support import noise
from workbench.results import files

OLD, NEW = (wb.explore(noise(50, 4, seed)) for seed in (0, 1))
# Saves a large result over the small one, and meets a fate while it writes.
SAVING = """
import os, sys
from pathlib import Path
import numpy as np, xarray as xr
from workbench.results import files
{fate}
try:
    files.write(Path(sys.argv[1]), "network", xr.DataTree(xr.Dataset({{"x": ("i", np.arange(100_000.0))}})))
except files.WorkbenchError as error:
    sys.exit(str(error))
"""


@pytest.fixture
def path(tmp_path):
    OLD.save(tmp_path / "network.nc")
    return tmp_path / "network.nc"


def save_with(fate, path):
    return subprocess.run([sys.executable, "-c", SAVING.format(fate=fate), path], capture_output=True, text=True)


def test_a_result_opens_in_workbench_and_in_plain_xarray(path):
    assert wb.load(path) == OLD
    with xr.open_dataset(path) as ds:
        assert ds["weight"].equals(OLD.ds["weight"])
        assert (ds.attrs["workbench_kind"], ds.attrs["workbench_format"]) == ("network", 1)
    NEW.save(str(path))
    assert wb.load(path) == NEW
    assert list(path.parent.iterdir()) == [path]


def test_a_kill_in_mid_save_leaves_the_earlier_file_whole(path):
    fate = "import signal; os.fsync = lambda _: os.kill(os.getpid(), getattr(signal, 'SIGKILL', signal.SIGTERM))"
    assert save_with(fate, path).returncode != 0
    assert len(list(path.parent.iterdir())) == 2  # it did get as far as writing
    assert wb.load(path) == OLD


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no limit on a process's file sizes")
def test_a_full_disk_leaves_the_earlier_file_whole(path):
    outcome = save_with("import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))", path)
    assert "earlier file is unchanged" in outcome.stderr
    assert list(path.parent.iterdir()) == [path]
    assert wb.load(path) == OLD


@pytest.mark.parametrize("kept", [0, 0.0001, 0.01, 0.5, 0.999])
def test_a_truncated_file_is_named_as_such(path, kept):
    path.write_bytes(path.read_bytes()[: int(kept * path.stat().st_size)])
    with pytest.raises(wb.WorkbenchError, match="truncated"):
        wb.load(path)


def test_foreign_files_are_neither_opened_nor_replaced(tmp_path):
    (tmp_path / "data.csv").write_text("a,b\n1,2\n3,4\n", encoding="utf-8")
    xr.Dataset({"rain": ("day", [1.0])}).to_netcdf(tmp_path / "weather.nc", engine="h5netcdf")
    for path in list(tmp_path.iterdir()):
        for attempt in (wb.load, OLD.save):
            with pytest.raises(wb.WorkbenchError, match="not a file that workbench saved"):
                attempt(path)


@pytest.mark.parametrize(
    ("name", "value", "message"), [(files.FORMAT, 2, "newer version"), (files.KIND, "hologram", "does not know")]
)
def test_a_file_from_the_future_asks_for_an_upgrade(path, name, value, message):
    with h5py.File(path, "r+") as file:
        file.attrs[name] = value
    with pytest.raises(wb.WorkbenchError, match=message):
        wb.load(path)


def test_bad_paths_are_refused(tmp_path):
    for attempt, path in [(wb.load, tmp_path / "no.nc"), (wb.load, tmp_path), (wb.load, 3), (OLD.save, tmp_path)]:
        with pytest.raises(wb.WorkbenchError):
            attempt(path)
    with pytest.raises(wb.WorkbenchError, match="folder exists"):
        OLD.save(tmp_path / "no" / "network.nc")


@pytest.mark.parametrize("pointer", ["link", "storage"])
def test_a_file_that_points_at_another_is_refused(path, pointer):
    other = path.with_name("other.nc")
    NEW.save(other)
    with h5py.File(path, "r+") as file:
        if pointer == "link":
            file["extra"] = h5py.ExternalLink(str(other), "weight")
        else:
            file.create_dataset("extra", (8,), "u1", external=[(str(other), 0, 8)])
    with pytest.raises(wb.WorkbenchError, match="not a file that workbench saved"):
        wb.load(path)
