"""What a user waits for in a new Python: imports, compilation and the commands."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress

import psutil

from tests.benchmarks.case import print_header, print_row

REPEATS = 3
EVERY_LOOP = "d = wb.datasets.phq9(); wb.explore(d, wb.Glasso()); wb.centrality(wb.explore(d))"
DRAW = "wb.explore(wb.datasets.bfi()).plot()._repr_png_()"
PANEL = "wb.Workbench(wb.datasets.bfi(), 'explore')._repr_mimebundle_()"


def code(lines):
    """Python's own shutdown, which a notebook never waits for, is cut short."""
    return ["-c", f"import workbench as wb; {lines}; import os; os._exit(0)"]


def command(line):
    return ["-m", "workbench.cli", *line.split()]


# The name, Python's arguments, and whether the compiled loops are at hand.
STARTS = [
    ("`import workbench`", code("pass"), True),
    ("Import, read BFI, explore and draw", code(DRAW), True),
    ("The same, first run after installing", code(DRAW), False),
    ("Import, and a workbench showing that network", code(PANEL), True),
    ("Import, and run every compiled loop", code(EVERY_LOOP), True),
    ("The same, first run after installing", code(EVERY_LOOP), False),
    ("`workbench --help`", command("--help"), True),
    ("`workbench labs`", command("labs class"), True),
    ("`workbench check`", command("check"), True),
    ("`workbench analyse`, complete rows", command("analyse --missing drop --hypotheses A5--E4>0"), True),
    ("`workbench analyse`, with missing answers", command("analyse --hypotheses A5--E4>0"), True),
]


def run(arguments, compiled):
    """The seconds that a Python takes, and its largest resident memory in MB."""
    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | ({} if compiled else {"NUMBA_CACHE_DIR": folder})
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        start, peak = time.perf_counter(), 0
        with psutil.Popen([sys.executable, *arguments], cwd=folder, env=environment, **quiet) as process:
            while process.poll() is None:
                with suppress(psutil.Error):
                    peak = max(peak, process.memory_info().rss)
                time.sleep(0.01)
            assert process.poll() == 0, arguments
        return time.perf_counter() - start, peak / 1e6


def main():
    print_header("In a new Python", "Seconds", "Peak MB")
    run(code(EVERY_LOOP), compiled=True)
    for name, arguments, compiled in STARTS:
        times, peaks = zip(*(run(arguments, compiled) for _ in range(REPEATS)), strict=True)
        print_row(name, f"{statistics.median(times):.2f}", f"{max(peaks):,.0f}")
