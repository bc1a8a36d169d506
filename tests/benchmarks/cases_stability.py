"""Indices, resampling and comparisons. Every stability run includes case-dropping and all nine indices."""

from functools import partial

import workbench as wb
from tests.benchmarks.case import Case


def bfi():
    return wb.datasets.bfi().replace(missing="drop")


def on_network(call, load, method=None, **options):
    return lambda: partial(call, wb.explore(load(), method or wb.Bayes()), **options)


def compare(load, **options):
    return lambda: partial(wb.compare, load(), progress=False, **options)


stability = partial(on_network, wb.stability, progress=False)
ptsd = wb.datasets.ptsd

CASES = [
    Case("bridges: BFI", on_network(wb.bridges, bfi)),
    Case("bridges: SPI, 135 nodes", on_network(wb.bridges, wb.datasets.spi)),
    Case("centrality: BFI", on_network(wb.centrality, bfi)),
    Case("centrality: SPI, 135 nodes", on_network(wb.centrality, wb.datasets.spi)),
    Case("stability: 1,000 of Bayes, BFI complete", stability(bfi), 2),
    Case("stability: 1,000 of Bayes, BFI with missing answers", stability(wb.datasets.bfi), 20, long=True),
    Case("stability: 1,000 of Bayes, SPI, 135 nodes", stability(wb.datasets.spi), long=True),
    Case("compare: four PTSD matrices", compare(lambda: {number: ptsd(number) for number in range(1, 5)})),
    Case("compare: 1,000 permutations, BFI complete by gender", compare(bfi, by="gender")),
    Case("compare: 1,000 permutations, BFI with missing answers", compare(wb.datasets.bfi, by="gender"), long=True),
]
