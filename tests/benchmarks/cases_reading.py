"""Reading files, describing items and detecting communities."""

from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import pyreadstat

import workbench as wb
from tests.benchmarks.case import Case
from tests.support import complete, noise
from workbench.samples.items import extract_items
from workbench.samples.options import Options

LEVELS = ["Never", "Rarely", "Sometimes", "Often", "Always"]
WRITERS = {
    ".csv": lambda frame, path: frame.to_csv(path, index=False),
    ".xlsx": lambda frame, path: frame.to_excel(path, index=False),
    ".sav": pyreadstat.write_sav,
}


@cache
def folder():
    return TemporaryDirectory()


def ratings(n):
    return (noise(n, 30, 0) + 2).clip(0, 4).round().astype(int)


def words(n):
    return pd.DataFrame(np.array(LEVELS)[ratings(n)]).add_prefix("x")


def read(make, suffix=".csv", **options):
    path = Path(folder().name, f"data{suffix}")
    WRITERS[suffix](make(), path)
    return partial(wb.read, path, **options)


def screen(frame):
    return partial(extract_items, frame, Options())


def bfi():
    return wb.datasets.bfi().source


def detect(sample):
    return partial(wb.detect_communities, wb.explore(sample))


CASES = [
    Case("read: BFI, CSV", lambda: read(bfi)),
    Case("read: BFI, Excel", lambda: read(bfi, ".xlsx")),
    Case("read: BFI, SPSS", lambda: read(bfi, ".sav")),
    Case("read: matrix of 300 items", lambda: read(lambda: noise(1000, 300, 0).corr(), n=1000)),
    Case("read: 100,000 x 30 text answers", lambda: read(partial(words, 100_000), levels=LEVELS), long=True),
    Case("read: 1,000,000 x 30, CSV", lambda: read(partial(ratings, 1_000_000)), long=True),
    Case("screen items: BFI complete", lambda: screen(complete("bfi")), 0.0004),
    Case("screen items: 1,000,000 x 30", lambda: screen(noise(1_000_000, 30, 0)), long=True),
    Case("describe: BFI", lambda: wb.datasets.bfi().describe),
    Case("describe: 1,000,000 x 30", lambda: wb.Sample(noise(1_000_000, 30, 0)).describe, long=True),
    Case("detect communities: BFI", lambda: detect(wb.datasets.bfi())),
    Case("detect communities: SPI", lambda: detect(wb.datasets.spi())),
]
