"""Confirmation, planning and the confirmation paper's studies."""

from functools import partial

import workbench as wb
from tests.benchmarks.case import Case
from tests.support import complete, reference, reference_sample


def paper(name):
    entry = reference("confirm")["sets"][name]
    return partial(wb.confirm, reference_sample(entry["data"]), entry["hypothesis"])


def blocks(name, sizes, reverse=False):
    """A sample, and its strongest edges in blocks of these sizes."""
    sample = wb.Sample(complete(name))
    table = wb.explore(sample).to_frame().nlargest(sum(sizes), "partial")
    edges = iter((table.node + "--" + table.other).tolist()[:: -1 if reverse else 1])
    return sample, " > ".join(f"({', '.join(next(edges) for _ in range(size))})" for size in sizes) + " > 0"


def confirm(*design):
    return partial(wb.confirm, *blocks(*design))


def plan(*design):
    sample, text = blocks(*design)
    return partial(wb.plan, wb.explore(sample), text, progress=False)


def network(name):
    return wb.explore(getattr(wb.datasets, name)())


CASES = [
    Case("confirm: equation 12", lambda: paper("eq12"), 0.010),
    Case("confirm: equation 10", lambda: paper("eq10"), 0.025),
    Case("confirm: 20-edge order, BFI", lambda: confirm("bfi", [1] * 20)),
    Case("confirm: 20-edge order reversed, BFI", lambda: confirm("bfi", [1] * 20, True)),
    Case("confirm: 10 edges above 10, BFI", lambda: confirm("bfi", [10, 10])),
    Case("confirm: 5 blocks of 4, BFI", lambda: confirm("bfi", [4] * 5)),
    Case("confirm: 100-edge order, SPI", lambda: confirm("spi", [1] * 100)),
    Case("confirm: 12 blocks of 4, SPI", lambda: confirm("spi", [4] * 12), long=True),
    Case("parse_hypotheses: 25 edges above 25", lambda: partial(wb.parse_hypotheses, blocks("bfi", [25, 25])[1])),
    Case("sensitivity: equation 10", lambda: paper("eq10")().sensitivity),
    Case("sensitivity: edges, SPI", lambda: network("spi").sensitivity),
    Case("propose: BFI", lambda: partial(wb.propose, network("bfi"), "A5", "E4")),
    Case("plan: 2 edges, BFI", lambda: plan("bfi", [1, 1])),
    Case("plan: 10 edges, SPI", lambda: plan("spi", [2, 8]), long=True),
    Case("detectable: 135 items", lambda: partial(wb.detectable, 4000, 135)),
    Case("plot_prior", lambda: wb.plot_prior),
    Case(
        "experiments: Studies 1 and 2",
        lambda: partial(wb.experiments.confirmation_studies, progress=False),
        60,
        long=True,
    ),
]
