"""The saved-file format: netCDF 4, with a kind and a format version, written whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr

from workbench.errors import WorkbenchError

FORMAT_VERSION = 1
KIND, FORMAT = "workbench_kind", "workbench_format"
_HDF5 = b"\x89HDF\r\n\x1a\n"

FilePath = str | os.PathLike[str]
Guard = Callable[[], AbstractContextManager[Any]]


def as_path(path: object) -> Path:
    """An absolute path, so that changing folder later cannot redirect a save."""
    if not isinstance(path, str | os.PathLike) or not os.fspath(path):
        raise WorkbenchError(f"{path!r} is not a file's path. Give one such as 'study.nc'.")
    return Path(path).expanduser().resolve()


def write_bytes(path: FilePath, content: bytes | memoryview, guard: Guard = nullcontext) -> None:
    """Replace a file in one move, inside ``guard``. Whatever goes wrong, the earlier file stays whole."""
    path = as_path(path)
    draft = path.with_name(f".{secrets.token_hex(6)}.saving")
    try:
        with draft.open("xb") as file:
            if path.is_file():
                shutil.copymode(path, draft)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        with guard():
            draft.replace(path)
    except OSError as error:
        raise WorkbenchError(
            f"Could not write {path}: {error.strerror or error}. Any earlier file is unchanged. "
            "Check that the folder exists and has room, or choose another path."
        ) from error
    finally:
        if draft.exists():
            draft.unlink()


def write(path: FilePath, kind: str, tree: xr.DataTree, guard: Guard = nullcontext) -> None:
    tree = tree.copy()
    tree.attrs |= {KIND: kind, FORMAT: FORMAT_VERSION}
    # Made in memory, because HDF5 does not recover from a failed write.
    write_bytes(path, tree.to_netcdf(engine="h5netcdf"), guard)


def is_taken(path: Path) -> bool:
    return path.is_file() and path.stat().st_size > 0


def header(path: Path) -> dict[str, Any]:
    """The attributes of a saved file, without its contents."""
    import h5py

    with _refusals(path), h5py.File(path, locking=False) as file:
        attrs = _plain(file.attrs)
    if KIND not in attrs or not isinstance(attrs.get(FORMAT), int):
        raise _foreign(path)
    if attrs[FORMAT] > FORMAT_VERSION:
        raise WorkbenchError(
            f"{path} was saved by a newer version of workbench (format {attrs[FORMAT]}; this version reads up to "
            f"{FORMAT_VERSION}). Upgrade workbench to open it."
        )
    return attrs


def read(path: Path) -> tuple[str, xr.DataTree]:
    """A saved file's kind and contents. The file is not held open."""
    header(path)
    with _refusals(path):
        content = BytesIO(path.read_bytes())
        self_contained = _is_self_contained(content)
    if not self_contained:
        raise _foreign(path)
    with _refusals(path):
        options: dict[str, Any] = {"engine": "h5netcdf", "decode_times": False, "decode_timedelta": False}
        with xr.open_datatree(content, **options) as opened:
            tree = opened.load()
    for node in tree.subtree:
        node.attrs, node.encoding = _plain(node.attrs), {}
        for variable in node.variables.values():
            variable.encoding = {}
    del tree.attrs[FORMAT]
    return tree.attrs.pop(KIND), tree


def _is_self_contained(content: BytesIO) -> bool:
    """HDF5 can point at other files, which opening a stranger's upload must not read."""
    import h5py

    def points_away(name: str, link: object) -> bool | None:
        if not isinstance(link, h5py.HardLink):
            return True
        return (isinstance(item := file[name], h5py.Dataset) and bool(item.external or item.is_virtual)) or None

    with h5py.File(content) as file:
        return not file.visititems_links(points_away)


def damaged(path: Path) -> WorkbenchError:
    return WorkbenchError(
        f"{path} is damaged or truncated, as by an unfinished copy or download. Copy it again, or use a backup."
    )


def _foreign(path: Path) -> WorkbenchError:
    return WorkbenchError(
        f"{path} is not a file that workbench saved. To read a file of data use wb.read; to save, choose another name."
    )


@contextmanager
def _refusals(path: Path) -> Iterator[None]:
    try:
        with path.open("rb") as file:
            start = file.read(len(_HDF5))
    except OSError as error:
        raise WorkbenchError(f"Could not open {path}: {error.strerror}. Check the name and the folder.") from error
    if not _HDF5.startswith(start):
        raise _foreign(path)
    try:
        yield
    except (OSError, KeyError, ValueError, RuntimeError, TypeError, MemoryError) as error:
        raise damaged(path) from error


def _plain(attrs: Any) -> dict[str, Any]:
    return {name: _scalar(value) for name, value in attrs.items()}


def _scalar(value: Any) -> Any:
    return value.item() if isinstance(value, np.generic | np.ndarray) and value.size == 1 else value
