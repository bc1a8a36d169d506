"""How time and memory grow with the items and the rows, on simulated five-point answers."""

from functools import partial

import workbench as wb
from tests.benchmarks.case import median_seconds, milliseconds, peak_megabytes, print_header, print_row
from tests.support import answers, with_holes

ROWS = (100, 1_000, 10_000, 100_000, 1_000_000)
ITEMS = (9, 25, 135, 300)
MOST_CELLS = 30_000_000
PATIENCE = 2.5  # seconds, after which a job does not go on to ten times the rows


def explore(method=None, **options):
    return lambda frame: wb.explore(wb.Sample(frame, **options), method or wb.Bayes())


JOBS = {
    "Bayes": explore(),
    "NHST": explore(wb.NHST()),
    "Glasso": explore(wb.Glasso()),
    "Bayes, 5% missing": explore(),
    "Bayes, Spearman": explore(correlation="spearman"),
    "Bayes, polychoric": explore(correlation="polychoric"),
    "confirm, 5 edges": lambda frame: wb.confirm(frame, "x1--x2 > (x2--x3, x4--x5) > x5--x6 = x1--x9 > 0"),
    "10 folds of NHST": lambda frame: wb.cross_validate(frame, wb.NHST(), progress=False),
    "20 resamples": lambda frame: wb.stability(wb.explore(frame), 20, progress=False),
}


def cells(name, p):
    for n in ROWS:
        if n * p > MOST_CELLS:
            return
        frame = answers(n, p)
        call = partial(JOBS[name], with_holes(frame, 0.05) if "missing" in name else frame)
        try:
            peak = peak_megabytes(call)
        except wb.WorkbenchError:
            yield "refused"
            continue
        time = median_seconds(call, 0.2)
        yield f"{milliseconds(time)} ({peak:,.0f})"
        if time > PATIENCE:
            return


def main():
    print_header("Milliseconds (peak MB)", "Items", *(f"n = {n:,}" for n in ROWS))
    for name, job in JOBS.items():
        job(answers(100, 9))  # imports and compiles
        for p in ITEMS:
            found = list(cells(name, p))
            print_row(name, str(p), *found, *[""] * (len(ROWS) - len(found)))
