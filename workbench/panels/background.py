"""Jobs that run while a panel stays usable."""

import threading
import time
from collections.abc import Callable

import ipywidgets as widgets

from workbench import jobs

_QUICK = 0.3  # seconds; a job that is done by then shows no bar
_BAR_INTERVAL = 0.1


class Cancelled(Exception):
    """Ends a job that was cancelled, or that a newer one has replaced."""


class Background(widgets.HBox):
    """Runs one job at a time, and shows its progress with a Cancel button. A new job replaces the last."""

    def __init__(self, on_cancel: Callable[[], object]) -> None:
        self._label = widgets.Label()
        self.bar = widgets.FloatProgress(max=1)
        self.cancel_button = widgets.Button(description="Cancel")
        self.cancel_button.on_click(lambda _: self.cancel() and on_cancel())
        super().__init__([self._label, self.bar, self.cancel_button], layout={"display": "none"})
        self.add_class("wb-progress")
        self._job: threading.Thread | None = None  # the one whose outcome is still wanted
        self._turn, self._lock = threading.Lock(), threading.Lock()
        self._reported = 0.0

    @property
    def busy(self) -> bool:
        return self._job is not None

    @property
    def in_job(self) -> bool:
        """Whether the calling thread is the wanted job."""
        return self._job is threading.current_thread()

    def start(self, label: str, work: Callable[[], object]) -> None:
        """Begin ``work``, and return when it is done or has proved to be slow."""
        job = threading.Thread(target=self._run, args=(work,), daemon=True)
        with self._lock:
            self._job, self._label.value, self.bar.value = job, label, 0
            job.start()
        job.join(_QUICK)
        with self._lock:
            if self._job is job:
                self.layout.display = None

    def check(self) -> None:
        """In a job: end it here, unless it is still wanted."""
        if not self.in_job:
            raise Cancelled

    def cancel(self, only: threading.Thread | None = None) -> bool:
        """Say whether there was a job to cancel. It stops at its next check."""
        with self._lock:
            found = self._job is not None and only in (None, self._job)
            if found:
                self._job, self.layout.display = None, "none"
        return found

    def wait(self, seconds: float | None = None) -> None:
        if (job := self._job) is not None and not self.in_job:
            job.join(seconds)

    def _run(self, work: Callable[[], object]) -> None:
        try:
            # Taking turns keeps a dragged slider from piling up threads.
            with self._turn, jobs.watched(self._report):
                self.check()
                work()
        except Cancelled:
            pass
        finally:
            self.cancel(only=threading.current_thread())

    def _report(self, done: int, total: int) -> None:
        self.check()
        if time.monotonic() > self._reported + _BAR_INTERVAL:
            self._reported, self.bar.value = time.monotonic(), done / total
