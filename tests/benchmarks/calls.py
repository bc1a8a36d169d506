"""Time the jobs of every ``cases_*.py``."""

import importlib
from pathlib import Path

from tests.benchmarks.case import median_seconds, milliseconds, peak_megabytes, print_header, print_row, seconds


def cases():
    for path in sorted(Path(__file__).parent.glob("cases_*.py")):
        yield from importlib.import_module(f"{__package__}.{path.stem}").CASES


def main(word, long):
    print_header("Job", "First call, ms", "Warm, ms", "Target, ms", "Peak MB")
    for case in cases():
        if word.lower() in case.name.lower() and (long or not case.long):
            call = case.prepare()
            first = seconds(call)
            warm = first if case.long else median_seconds(call, 0.5)
            target = "" if case.target is None else f"{case.target * 1e3:,g}{' missed' * (warm > case.target)}"
            memory = "" if case.long else f"{peak_megabytes(call):,.1f}"
            print_row(case.name, milliseconds(first), milliseconds(warm), target, memory)
