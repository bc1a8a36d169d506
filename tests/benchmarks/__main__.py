"""Time the public calls: ``python -m tests.benchmarks [WORD] [--long]``."""

import argparse
import importlib
import os
import statistics
import time
import tracemalloc
from pathlib import Path

from tests.support import SHARED
from workbench.jobs import one_thread


def cases():
    for path in sorted(Path(__file__).parent.glob("cases_*.py")):
        yield from importlib.import_module(f"{__package__}.{path.stem}").CASES


def seconds(call):
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def measure(case):
    """The first call's time, the median warm time, and the peak memory in MB."""
    call = case.prepare()
    first = seconds(call)
    if case.long:
        return first, first, None
    warm = [seconds(call)]
    while sum(warm) < 0.5 and len(warm) < 100:
        warm.append(seconds(call))
    tracemalloc.start()
    call()
    peak = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    return first, statistics.median(warm), peak


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("word", nargs="?", default="", help="run only the jobs whose name has this")
    parser.add_argument("--long", action="store_true", help="also run the jobs that take many seconds")
    arguments = parser.parse_args()
    os.environ.setdefault("WORKBENCH_DATA", str(SHARED / "data" / "published"))
    print("| Job | First call, ms | Warm, ms | Target, ms | Peak MB |\n|---|---|---|---|---|")
    for case in cases():
        if arguments.word.lower() in case.name.lower() and (arguments.long or not case.long):
            with one_thread():
                first, warm, peak = measure(case)
            target = "" if case.target is None else f"{case.target * 1e3:,g}{' missed' * (warm > case.target)}"
            memory = "" if peak is None else f"{peak:,.1f}"
            print(f"| {case.name} | {first * 1e3:,.1f} | {warm * 1e3:,.1f} | {target} | {memory} |", flush=True)


if __name__ == "__main__":
    main()
