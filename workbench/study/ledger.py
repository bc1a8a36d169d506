"""The one place where a study's state changes: saved first, then adopted, then announced."""

import threading
import warnings
from collections.abc import Callable
from contextlib import suppress
from dataclasses import fields

from workbench.errors import WorkbenchError
from workbench.study.state import RESULTS, State
from workbench.study.studyfile import StudyFile

Observer = Callable[[frozenset[str]], object]
PAUSE = 0.5  # seconds without a change, after which adjustments are saved
_ANNOUNCED = {"design": "data", "active": "registration", "registrations": "registration"} | {
    name: name for name in ("draft", "layout", "log", "practice")
}
_waiting: set["Ledger"] = set()


def flush_all() -> None:
    """Save every adjustment that is waiting, so that the files can be read."""
    for ledger in list(_waiting):
        ledger.flush()


class Ledger:
    def __init__(self, state: State, file: StudyFile | None = None) -> None:
        self.state, self.file = state, file
        self.files = {} if file is None else {file.path: file}  # every file that it has written or read
        self.observers: list[Observer] = []
        self.lock = threading.RLock()
        self._timer: threading.Timer | None = None
        self._failed = False

    def commit(self, change: Callable[[State], State], *, adjustment: bool = False) -> State:
        """Apply a change. If it or its save fails, nothing has changed.

        An ``adjustment``, such as one move of a slider, is saved after a pause.
        """
        with self.lock:
            old, new = self.state, change(self.state)
            if new is old:
                return old
            if self.file is not None:
                if adjustment and not self._failed and self.file.looks_untouched():
                    self._wait()
                else:
                    self.file.write(new)
                    self._settle(failed=False)
            self.state = new
        self.announce(_changes(old, new))
        return new

    def note(self, change: Callable[[State], State]) -> None:
        """Apply a change that reading causes. Reading must not fail, or stop another kernel from saving."""
        with self.lock:
            old, self.state = self.state, change(self.state)
            if self.state is not old and self.file is not None:
                with suppress(WorkbenchError):
                    self.file.write(self.state, revise=False)

    def flush(self) -> None:
        with self.lock:
            if self in _waiting and self.file is not None:
                try:
                    self.file.write(self.state)
                except WorkbenchError:
                    self._settle(failed=True)  # the next step tries again at once, and gives the reason
                else:
                    self._settle(failed=False)

    def announce(self, changed: frozenset[str]) -> None:
        failures = []
        for observer in list(self.observers) if changed else []:
            try:
                observer(changed)
            except Exception as error:
                failures.append(error)
        for failure in failures:
            warnings.warn(f"The step was done, but an observer failed: {failure!r}", RuntimeWarning, stacklevel=4)

    def _wait(self) -> None:
        self._settle(failed=False)
        _waiting.add(self)
        self._timer = threading.Timer(PAUSE, self.flush)
        self._timer.daemon = False  # Python waits for it before it exits
        self._timer.start()

    def _settle(self, *, failed: bool) -> None:
        self._failed = failed
        _waiting.discard(self)
        if self._timer is not None:
            self._timer.cancel()


def _changes(old: State, new: State) -> frozenset[str]:
    parts = {_ANNOUNCED.get(f.name) for f in fields(State) if getattr(old, f.name) is not getattr(new, f.name)}
    results = {name for name in RESULTS if getattr(old.latest, name) is not getattr(new.latest, name)}
    return frozenset(name for name in parts | results if name is not None)
