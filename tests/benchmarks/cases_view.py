"""Drawing networks, and the kernel's part of a panel's answer. ``repaint.py`` times the whole, in a browser."""

import itertools
from functools import partial
from io import BytesIO

import workbench as wb
from tests.benchmarks.case import Case
from workbench.plots import layout


def fresh_layout(name):
    ds = wb.explore(getattr(wb.datasets, name)()).ds
    return lambda: (layout._arrange.cache_clear(), layout.network_layout(ds))


def figure(name, show):
    network = wb.explore(getattr(wb.datasets, name)())
    return lambda: network.plot(show).savefig(BytesIO(), format="png", dpi=100)


def slider(name, show):
    panel, stops = wb.ExplorePanel(getattr(wb.datasets, name)(), show=show), itertools.cycle([4, 3])
    return lambda: setattr(panel, "method", wb.Bayes(threshold=next(stops)))


def bridge_node(name):
    panel = wb.BridgePanel(getattr(wb.datasets, name)())
    nodes = itertools.cycle(panel.study.network.nodes)
    return lambda: setattr(panel, "node", next(nodes))


def predictions(name):
    panel = wb.ErrorPanel(getattr(wb.datasets, name)(), [wb.Ridge(), wb.Full()], wb.KFold(3))
    nodes = itertools.cycle(panel.result.ds["node"].values.tolist())
    return lambda: setattr(panel, "node", next(nodes))


CASES = [
    case
    for name, p, target in [("bfi", 25, 0.05), ("spi", 135, 0.15)]  # half of the time from click to repaint
    for case in [
        Case(f"figure: layout, {p} nodes", partial(fresh_layout, name)),
        *(Case(f"figure: {show}, {p} nodes, to PNG", partial(figure, name, show)) for show in ("present", "matrix")),
        *(
            Case(f"panel: slider, {show}, {p} nodes", partial(slider, name, show), target)
            for show in ("present", "both", "table")
        ),
        Case(f"panel: bridge node, {p} nodes", partial(bridge_node, name), target),
        Case(f"panel: a node's predictions, {p} nodes", partial(predictions, name), target),
    ]
]
