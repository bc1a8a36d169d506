"""One job to time, and how it is timed. Each ``cases_*.py`` beside this file lists some in ``CASES``."""

import statistics
import time
import tracemalloc
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Case:
    name: str
    prepare: Callable[[], Callable[[], object]]  # untimed; returns the call to time
    target: float | None = None  # seconds, for a warm call
    long: bool = False  # takes many seconds, so it runs once, and only with --long


def seconds(call):
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def median_seconds(call, budget):
    times = [seconds(call)]
    while sum(times) < budget and len(times) < 200:
        times.append(seconds(call))
    return statistics.median(times)


def peak_megabytes(call):
    """What the call allocates in Python and NumPy, beyond its input."""
    tracemalloc.start()
    try:
        call()
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()


def print_header(*columns):
    print(f"\n| {' | '.join(columns)} |\n|{'---|' * len(columns)}")


def print_row(*cells):
    print(f"| {' | '.join(cells)} |", flush=True)


def milliseconds(time):
    return f"{time * 1e3:,.{1 if time < 0.1 else 0}f}"
