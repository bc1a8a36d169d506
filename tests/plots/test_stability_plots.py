from io import BytesIO

import numpy as np
import pytest
from matplotlib.collections import PolyCollection

import workbench as wb
from tests.support import noise

ODD = {"x1": "cost in $ and $^{", "x2": "a very long name " * 6, "x3": "_under", "x4": "d"}


def drawn(figure):
    figure.savefig(BytesIO(), format="png", dpi=30)
    return figure


def names(ax):
    return [label.get_text() for label in ax.get_yticklabels()]


@pytest.fixture(scope="module")
def network():
    return wb.explore(wb.datasets.ptsd(4), wb.Bayes(alternative="greater"))


def test_the_ranking_shows_values_and_shares_in_the_order_of_the_table(network):
    result = wb.stability(network, 100, subsamples=0)
    table = result.ranks(top=2, adjust=True).head(5)
    bars, _, top = wb.bridges(network).plot(stability=result, adjust=True, top=2, most=5).axes
    assert names(bars) == table["node"].tolist()
    np.testing.assert_allclose([bar.get_width() for bar in bars.patches], table["value"])
    np.testing.assert_allclose([bar.get_width() for bar in top.patches], table["top"])


def test_the_cs_plot_names_each_coefficient(network):
    result = wb.stability(network, 5, subsamples=5)
    assert [ax.get_title()[-4:] for ax in result.plot("cs").axes] == [f"{cs:.2f}" for cs in result.ds.cs.values]


@pytest.mark.parametrize("method", [wb.Full(), wb.NHST(1e-12)])
def test_odd_names_and_empty_networks_can_be_drawn(method):
    rows = noise(80, 4, 0).rename(columns=ODD)
    network = wb.explore(
        wb.Sample(rows, communities=dict(zip(rows, ["$a$^{", "$a$^{", "_b", "_b"], strict=True))), method
    )
    result = wb.stability(network, 10)
    assert len(drawn(wb.bridges(network).plot("all")).axes) == 5
    for show in ("edges", "ranks", "cs", "differences"):
        assert drawn(result.plot(show)).axes


def test_groups_share_one_layout_and_odd_names_stay_text():
    groups = {"$a^{$": noise(80, 4, 0).rename(columns=ODD), "b": noise(90, 4, 1).rename(columns=ODD)}
    result = wb.compare(groups, method=wb.Full(), permutations=0)
    nodes = [
        [path.vertices for each in ax.collections if isinstance(each, PolyCollection) for path in each.get_paths()]
        for ax in drawn(result.plot()).axes
    ]
    assert len(nodes[0]) == 4
    np.testing.assert_allclose(*nodes)
    assert len(names(drawn(result.plot("differences", most=4)).axes[0])) == 4
