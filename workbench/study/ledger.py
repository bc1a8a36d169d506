"""The one place where a study's state changes: saved first, then adopted, then announced."""

import threading
import warnings
from collections.abc import Callable
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import fields
from weakref import WeakSet

from workbench.errors import WorkbenchError
from workbench.study.state import RESULTS, State
from workbench.study.studyfile import StudyFile

Observer = Callable[[frozenset[str]], object]
PAUSE = 0.5  # seconds without a change, after which adjustments are saved
GUARD: ContextVar[Callable[[], object]] = ContextVar("guard", default=lambda: None)
_ANNOUNCED = {"design": "data", "active": "registration", "registrations": "registration"} | {
    name: name for name in ("draft", "layout", "log", "practice")
}
_ledgers: "WeakSet[Ledger]" = WeakSet()


def flush_all() -> None:
    """Save every adjustment that is waiting, so that the files can be read."""
    for ledger in list(_ledgers):
        ledger.flush()


class Ledger:
    def __init__(self, state: State, file: StudyFile | None = None) -> None:
        self.state, self.file = state, file
        self.files = {} if file is None else {file.path: file}  # every file that it has written or read
        self.observers: list[Observer] = []
        self.lock = threading.RLock()
        self._writing = threading.RLock()  # apart from ``lock``, so that a slider never waits for a save
        self._timer: threading.Timer | None = None
        self._unsaved = self._failed = False
        _ledgers.add(self)

    def commit(self, change: Callable[[State], State], *, adjustment: bool = False) -> State:
        """Apply a change. If it or its save fails, nothing has changed.

        An ``adjustment``, such as one move of a slider, is saved after a pause.
        """
        with self.lock:
            GUARD.get()()
            old, new = self.state, change(self.state)
            if new is old:
                return old
            GUARD.get()()  # the change itself may have taken long
            if self.file is None:
                self.state = new
            elif adjustment and not self._failed and self.file.looks_untouched():
                self.state, self._unsaved = new, True
                self._cancel_timer()
                self._timer = threading.Timer(PAUSE, self.flush)
                self._timer.daemon = False  # Python waits for it before it exits
                self._timer.start()
            else:
                with self._writing:
                    self.file.write(new)
                    self.state, self._unsaved, self._failed = new, False, False
                self._cancel_timer()
        self.announce(_changes(old, new))
        return new

    def note(self, change: Callable[[State], State]) -> None:
        """Apply a change that reading causes. Reading must not fail, or stop another kernel from saving."""
        with self.lock:
            old, self.state = self.state, change(self.state)
            if self.state is not old and self.file is not None:
                self.flush()
                with self._writing, suppress(WorkbenchError):
                    self.file.write(self.state, revise=False)

    def flush(self) -> None:
        with self._writing:
            if self._unsaved and self.file is not None:
                self._unsaved = False
                try:
                    self.file.write(self.state)
                except WorkbenchError:
                    self._failed = True  # the next step tries again at once, and gives the reason

    def save(self, file: StudyFile, *, autosave: bool) -> None:
        with self.lock, self._writing:
            file.write(self.state)
            self.files[file.path] = file
            self.file = file if autosave else self.file
        self.announce(frozenset(["path"] * autosave))

    def announce(self, changed: frozenset[str]) -> None:
        failures = []
        for observer in list(self.observers) if changed else []:
            try:
                observer(changed)
            except Exception as error:
                failures.append(error)
        for failure in failures:
            warnings.warn(f"The step was done, but an observer failed: {failure!r}", RuntimeWarning, stacklevel=4)

    def _cancel_timer(self) -> None:
        if self._timer is not None:
            self._timer.cancel()


def _changes(old: State, new: State) -> frozenset[str]:
    parts = {_ANNOUNCED.get(f.name) for f in fields(State) if getattr(old, f.name) is not getattr(new, f.name)}
    results = {name for name in RESULTS if getattr(old.latest, name) is not getattr(new.latest, name)}
    return frozenset(name for name in parts | results if name is not None)
