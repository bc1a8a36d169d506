"""The shared layout, and the network as a figure."""

import itertools
import re
from io import BytesIO

import matplotlib as mpl
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.collections import LineCollection

import workbench as wb
from tests.support import noise
from workbench.plots.edges import STROKES
from workbench.plots.figure import new_figure
from workbench.plots.layout import network_layout, spacing
from workbench.plots.network import plot_scenes
from workbench.plots.scene import community_styles, compose


@pytest.fixture(scope="module")
def bfi():
    return wb.explore(wb.datasets.bfi())


def drawn(scene):
    edges = scene.edges
    return {
        frozenset((scene.names[a], scene.names[b])): STROKES[stroke].name
        for a, b, stroke in zip(edges.first, edges.second, edges.stroke, strict=True)
    }


def pairs(table):
    return set(map(frozenset, zip(table.node, table.other, strict=True)))


def distances(ds):
    xy = np.array(list(network_layout(ds).values()))
    return np.linalg.norm(xy[:, None] - xy, axis=2)


def test_the_layout_stays_put_when_the_fit_or_the_column_order_changes(bfi):
    layout = network_layout(bfi.ds)
    assert network_layout(wb.explore(bfi.sample, wb.NHST(1e-9)).ds) == layout
    assert network_layout(wb.explore(bfi.sample.replace(items=bfi.nodes[::-1])).ds) == layout


def test_the_layout_keeps_communities_together(bfi):
    apart, community = distances(bfi.ds) + 9 * np.eye(25), bfi.ds.community.values
    assert (community[apart.argmin(axis=1)] == community).mean() > 0.85


@given(st.integers(3, 60), st.integers(1, 12), st.sampled_from([0, 0.5, 5]), st.integers(0, 99))
def test_nodes_keep_their_distance_inside_the_frame(p, communities, common, seed):
    frame = noise(40, p, seed).add(common * noise(40, 1, seed + 1).x1, axis=0)
    sample = wb.Sample(frame, communities={node: f"c{at % communities}" for at, node in enumerate(frame)})
    ds = wb.explore(sample, wb.Ridge()).ds
    assert distances(ds)[np.triu_indices(p, 1)].min() > 0.98 * spacing(p)
    assert np.abs(list(network_layout(ds).values())).max() <= 1


def test_moved_nodes_override_the_layout(bfi):
    assert network_layout(bfi.ds, {"A1": [0, 0.5]}) == network_layout(bfi.ds) | {"A1": (0, 0.5)}


@pytest.mark.parametrize("show", ["present", "absent", "undecided"])
def test_each_graph_has_its_own_edges(bfi, show):
    assert set(drawn(compose(bfi.ds, show))) == pairs(bfi.to_frame().query("status == @show"))


def test_the_figure_joins_the_right_nodes_with_the_right_signs_and_widths(bfi):
    figure = bfi.plot()
    figure.draw_without_rendering()
    at = {place: node for node, place in network_layout(bfi.ds).items()}
    seen = []
    for lines in [each for each in figure.axes[0].collections if isinstance(each, LineCollection)]:
        for ends, width, (_, dashes) in zip(
            lines.get_segments(), lines.get_linewidths(), lines.get_linestyles(), strict=True
        ):
            weight = float(bfi.ds.weight.loc[at[tuple(ends[0])], at[tuple(ends[1])]])
            assert (weight < 0) == (dashes is not None)
            seen.append(width / abs(weight))
    assert len(seen) == int(bfi.ds.present.sum()) // 2
    assert seen == pytest.approx([seen[0]] * len(seen))


def test_names_under_the_outermost_nodes_fit_the_frame_and_stay_text():
    names = [f"Wide name {at} on two lines" for at in range(4)]
    network = wb.explore(noise(50, 4, 0).set_axis(names, axis=1))
    figure = network.plot(
        layout=dict(zip(names, itertools.product((-1, 1), repeat=2), strict=True)), predictability=True
    )
    with mpl.rc_context({"svg.fonttype": "none"}):
        figure.savefig(drawing := BytesIO(), format="svg")
    assert b"Wide name 3</text>" in drawing.getvalue()
    figure.draw_without_rendering()
    frame = figure.axes[0].bbox.padded(1)
    assert all(
        frame.contains(*corner) for text in figure.axes[0].texts for corner in text.get_window_extent().corners()
    )


def test_a_fixed_edge_scale_gives_comparable_widths(bfi):
    one, half = (compose(bfi.ds, edge_scale=scale).edges.width[-1] for scale in (0.6, 1.2))
    assert one == pytest.approx(2 * half)


def test_a_highlight_and_a_neighbourhood_show_the_bridges(bfi):
    table = bfi.to_frame().query("(node == 'E4' or other == 'E4') and node.str[0] != other.str[0]")
    bridges = table.query("status == 'present'")
    lit = compose(bfi.ds, highlight="E4")
    assert set(np.array(lit.names)[~lit.faded]) == set().union(*pairs(bridges))
    close = compose(bfi.ds, neighbourhood="E4")
    dotted = {pair for pair, stroke in drawn(close).items() if stroke == "absent"}
    assert set(drawn(close)) - dotted == pairs(bridges)
    assert len(dotted) == 4 and dotted < pairs(table.query("status == 'absent'"))
    assert sorted(filter(None, close.edges.texts)) == sorted(f"{w:.2f}".replace("-", "−") for w in bridges.weight)


def test_the_matrix_has_every_pair_once_and_groups_the_communities(bfi):
    shuffled = wb.explore(bfi.sample.replace(items=sorted(bfi.nodes, key=lambda node: node[::-1])))
    scene = compose(shuffled.ds, "matrix")
    assert scene.names == bfi.nodes
    assert len(drawn(scene)) == len(scene.edges.first) == 300
    assert drawn(scene)[frozenset(("A1", "A2"))] == "negative"


def test_communities_look_different():
    styles, _ = community_styles([str(number) for number in range(27)])
    assert len({style.fill for style in styles[:12]}) == 12
    assert len({(style.fill, style.corners) for style in styles}) == 27


@pytest.mark.parametrize("name", ["Q{}", "WMW{}", "worry_{}", "feeling down {}", "Müde" * 14 + " {:03}"])
@pytest.mark.parametrize("rings", [None, np.full(40, 0.5)])
def test_no_labels_overlap_at_40_nodes_and_12_communities(name, rings):
    frame = noise(300, 40, 1).set_axis([name.format(number) for number in range(40)], axis=1)
    sample = wb.Sample(frame, communities={node: f"Scale {at % 12}" for at, node in enumerate(frame)})
    figure = wb.explore(sample).plot(rings=rings)
    figure.draw_without_rendering()
    texts = [*figure.axes[0].texts, *figure.legends[0].get_texts()]
    boxes = [text.get_window_extent() for text in texts if text.get_text()]
    assert not any(a.overlaps(b) for a, b in itertools.combinations(boxes, 2))
    assert all(figure.bbox.contains(*box.min) and figure.bbox.contains(*box.max) for box in boxes)
    written = re.sub(r"\s", "", "".join(text.get_text() for text in texts))
    assert all(node.replace(" ", "") in written for node in frame)
    assert min(text.get_fontsize() for text in texts) > 6


@pytest.mark.parametrize("show", ["present", "matrix", "both"])
def test_names_stay_text(show):
    frame = noise(99, 3, 0).set_axis([r"$\bad$", "<b>", "_x"], axis=1)
    network, svg = wb.explore(wb.Sample(frame, communities={"_$a^$": list(frame)})), BytesIO()
    with mpl.rc_context({"svg.fonttype": "none"}):
        network.plot(show, title="$_$").savefig(svg, format="svg")
    assert all(text in svg.getvalue().decode() for text in [r"$\bad$", "&lt;b&gt;", "_$a^$", "$_$"])


@pytest.mark.parametrize(
    ("options", "remark"),
    [({}, "No edge was selected"), ({"show": "absent"}, "Only the Bayes"), ({"neighbourhood": "x1"}, "no bridges")],
)
def test_an_empty_drawing_says_why(options, remark):
    figure = wb.explore(noise(200, 4, 1), wb.NHST(1e-6)).plot(**options)
    figure.draw_without_rendering()
    assert remark in figure.axes[0].texts[-1].get_text()


def test_a_drawing_fits_the_given_axes(bfi):
    figure, (large, small) = new_figure(9, 6, 1, 2, width_ratios=[2, 1])
    assert bfi.plot(ax=large, legend=False) is bfi.plot(ax=small, legend=False) is figure
    figure.draw_without_rendering()
    assert large.texts[0].get_fontsize() == pytest.approx(2 * small.texts[0].get_fontsize(), rel=0.02)


def test_many_scenes_make_a_grid(bfi):
    axes = plot_scenes([compose(bfi.ds)] * 5, list("abcde")).axes
    assert len(axes) == 5 and axes[0].get_gridspec().get_geometry() == (2, 3)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"show": "presnt"}, "Did you mean 'present'"),
        ({"highlight": "e4"}, "Did you mean 'E4'"),
        ({"layout": {"Z": (0, 0)}}, "Unknown node"),
        ({"layout": {"A1": (0, np.nan)}}, "two numbers"),
        ({"layout": "circle"}, "maps nodes to places"),
        ({"edge_scale": 0}, "above 0"),
        ({"rings": [0.5]}, "each of the 25 nodes"),
    ],
)
def test_bad_options_are_refused(bfi, options, message):
    with pytest.raises(wb.WorkbenchError, match=message):
        bfi.plot(**options)
