"""The kernel's part of the Split and Hypotheses panels' answers, and of a workbench's first appearance."""

import itertools
from functools import partial

import workbench as wb
from tests.benchmarks.case import Case


def click(name):
    panel = wb.HypothesisPanel(getattr(wb.datasets, name)())
    edges = [tuple(pair) for pair in panel.study.network.to_frame().nlargest(6, "weight").iloc[:, :2].to_numpy()]
    selections = itertools.cycle([edges, edges[:-1]])
    return lambda: (setattr(panel.view, "selected_edges", next(selections)), panel.forecaster.cancel())


def new_seed(name):
    panel, seeds = wb.SplitPanel(getattr(wb.datasets, name)()), itertools.count(1)
    return lambda: (setattr(panel.split.seed_control, "value", next(seeds)), panel.result)


CASES = [
    Case("panel: an empty workbench", lambda: wb.Workbench, 0.1),
    *(
        case
        for name, p, target in [("bfi", 25, 0.05), ("spi", 135, 0.15)]
        for case in [
            Case(f"panel: an edge into a hypothesis, {p} nodes", partial(click, name), target),
            Case(f"panel: another split, {p} nodes", partial(new_seed, name)),
        ]
    ),
]
