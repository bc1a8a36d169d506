"""Long runs: tasks spread over workers, with progress, and the same numbers for any number of workers."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from functools import cache
from typing import Any, TypeVar

import scipy.linalg  # noqa: F401  (loads SciPy's own BLAS, so that the controller finds it)
from threadpoolctl import ThreadpoolController

from workbench.validate import check_integer

Task = TypeVar("Task")
Outcome = TypeVar("Outcome")
Watcher = Callable[[int, int], None]

_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)
_controller = cache(ThreadpoolController)


def one_thread() -> AbstractContextManager[Any]:
    """Hold BLAS to one thread: faster on small matrices, and its rounding then never varies."""
    return _controller().limit(limits=1, user_api="blas")


@contextmanager
def watched(watcher: Watcher) -> Iterator[None]:
    """Send ``(done, total)`` of this thread's runs to ``watcher``, in place of a bar. It cancels by raising."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


def run(
    work: Callable[[Task], Outcome],
    tasks: Sequence[Task],
    *,
    label: str,
    n_jobs: int = 1,
    progress: bool = True,
) -> Iterator[Outcome]:
    """Yield ``work(task)`` for each task, in order.

    A task is a batch of trials that carries its own seed, cut without regard to ``n_jobs``.
    Keep it near a tenth of a second: progress and cancelling happen between tasks.
    """
    if n_jobs != -1:
        n_jobs = check_integer("n_jobs (or -1, for every core)", n_jobs)
    outcomes: Iterator[Outcome]
    if n_jobs == 1:
        outcomes = (_on_one_thread(work, task) for task in tasks)
    else:
        from joblib import Parallel, delayed

        outcomes = _in_waves(Parallel(n_jobs), [delayed(_on_one_thread)(work, task) for task in tasks])
    watcher = _watcher.get()
    if watcher is None and progress and len(tasks) > 1:
        from tqdm import tqdm

        outcomes = tqdm(outcomes, desc=label, total=len(tasks), delay=2, leave=False)
    for done, outcome in enumerate(outcomes, start=1):
        if watcher is not None:
            watcher(done, len(tasks))
        yield outcome


def _in_waves(parallel: Any, calls: list[Any]) -> Iterator[Any]:
    # Not every joblib back end can stream, and waves bound the outcomes held at once.
    from joblib import effective_n_jobs

    with parallel:
        wave = 8 * effective_n_jobs(parallel.n_jobs)
        for start in range(0, len(calls), wave):
            yield from parallel(calls[start : start + wave])


def _on_one_thread(work: Callable[[Task], Outcome], task: Task) -> Outcome:
    with one_thread():
        return work(task)
