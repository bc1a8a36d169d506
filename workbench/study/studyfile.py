"""A study's own file, which is replaced only while it is as this study last saw it."""

import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from workbench.errors import WorkbenchError
from workbench.results import files
from workbench.study.state import State
from workbench.study.storage import from_tree, to_tree

Signature = tuple[int, int] | None
_STALE_CLAIM = 5  # seconds; a claim is held for a few milliseconds


class StudyFile:
    def __init__(self, path: Path, revision: str | None = None, signature: Signature = None) -> None:
        self.path = path
        self.revision = revision  # random, and new with every change; None while there is no file
        self._signature = signature

    @classmethod
    def open(cls, path: Path) -> tuple["StudyFile", State]:
        signature = _signature(path)
        kind, tree = files.read(path)
        if kind != "study":
            raise WorkbenchError(f"{path} holds a saved {kind}, not a study. Choose another name for the study.")
        try:
            return cls(path, tree.attrs["revision"], signature), from_tree(tree)
        except (KeyError, IndexError, TypeError, ValueError) as error:
            raise files.damaged(path) from error

    def write(self, state: State, *, revise: bool = True) -> None:
        revision = secrets.token_hex(8) if revise or self.revision is None else self.revision
        tree = to_tree(state)
        tree.attrs["revision"] = revision
        files.write(self.path, "study", tree, self._claim)
        self.revision, self._signature = revision, _signature(self.path)

    def looks_untouched(self) -> bool:
        """A check quick enough for a slider. ``write`` makes the sure one."""
        return self._signature is not None and self._signature == _signature(self.path)

    @contextmanager
    def _claim(self) -> Iterator[None]:
        """Check and replace as one move, so that of two kernels that save together, one is refused."""
        claim = self.path.with_name(f".{self.path.name}.claim")
        while True:
            try:
                claim.touch(exist_ok=False)
                break
            except FileExistsError:
                with suppress(FileNotFoundError):
                    if abs(time.time() - claim.stat().st_mtime) > _STALE_CLAIM:
                        claim.unlink()
                time.sleep(0.01)
        try:
            if files.is_taken(self.path) and files.header(self.path).get("revision") != self.revision:
                raise WorkbenchError(
                    f"{self.path} has been changed by another kernel, or by another copy of this study, so this "
                    "step was not done and the file was left alone. Run the cell that opens the study again, or "
                    "keep this copy with study.save('another name.nc', autosave=True)."
                )
            yield
        finally:
            claim.unlink(missing_ok=True)


def _signature(path: Path) -> Signature:
    with suppress(OSError):
        stat = path.stat()
        return stat.st_mtime_ns, stat.st_ino
    return None
