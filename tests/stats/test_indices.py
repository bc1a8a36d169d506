from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support import reference
from workbench.stats.arrays import edge_matrix
from workbench.stats.indices import bridge_indices, bridge_opportunities, centrality_indices, node_indices
from workbench.stats.ranks import rank_quantile, rank_shares, rank_spans


@st.composite
def networks(draw):
    """Small networks whose lengths are whole numbers, so that paths often tie exactly."""
    p = draw(st.integers(3, 8))
    pairs = p * (p - 1) // 2
    values = draw(st.lists(st.sampled_from([0, 0, 0, 0.5, 0.25, -0.25, 0.125]), min_size=pairs, max_size=pairs))
    communities = [0, 1, *draw(st.lists(st.integers(0, 2), min_size=p - 2, max_size=p - 2))]
    return edge_matrix(np.array(values, dtype=float), p), np.array(communities)


def graph_of(weights):
    return nx.from_numpy_array(np.divide(1, weights, out=np.zeros_like(weights), where=weights > 0))


@pytest.mark.parametrize("signs", ["signed", "positive_only"])
@pytest.mark.parametrize("name", ["bfi", "iri", "tas", "ptsd_cor4"])
def test_indices_match_networktools_and_qgraph(name, signs):
    entry = reference("centrality")["datasets"][name]
    weights, expected = np.array([entry[signs]["weights"]]), entry[signs]
    expected_bridges = expected["bridge"] | {"expected_influence": expected["bridge"]["expected_influence_1"]}
    for index, values in bridge_indices(weights, np.unique(entry["communities"], return_inverse=True)[1]).items():
        np.testing.assert_allclose(values[0], expected_bridges[index], rtol=0, atol=1e-7)
    for index, values in centrality_indices(weights).items():
        np.testing.assert_allclose(values[0], expected["qgraph"][index], rtol=0, atol=1e-7)


@given(networks())
def test_centrality_matches_networkx_with_ties_and_islands(network):
    weights = network[0]
    graph, found = graph_of(np.abs(weights)), centrality_indices(weights[None])
    betweenness = nx.betweenness_centrality(graph, normalized=False, weight="weight")
    closeness = nx.closeness_centrality(graph, distance="weight")
    np.testing.assert_allclose(found["betweenness"][0], list(betweenness.values()))
    np.testing.assert_allclose(found["closeness"][0] * (len(weights) - 1), list(closeness.values()))


@given(networks())
def test_bridge_paths_match_an_enumeration(network):
    weights, communities = network
    graph, through, distances = graph_of(weights), np.zeros(len(weights)), [[] for _ in weights]
    for a, b in combinations(graph, 2):
        if communities[a] != communities[b] and nx.has_path(graph, a, b):
            for path in nx.all_shortest_paths(graph, a, b, "weight"):
                through[path[1:-1]] += 1
            for end in (a, b):
                distances[end].append(nx.shortest_path_length(graph, a, b, "weight"))
    found = bridge_indices(weights[None], communities)
    np.testing.assert_allclose(found["betweenness"][0], through)
    np.testing.assert_allclose(found["closeness"][0], [1 / np.mean(each) if each else 0 for each in distances])


@given(networks(), st.randoms(use_true_random=False))
def test_column_order_rounding_and_batching_change_nothing(network, random):
    weights, communities = network
    weights = weights * 0.7310585  # lengths that no longer add up exactly
    order = np.array(random.sample(range(len(weights)), len(weights)))
    shuffled = weights[np.ix_(order, order)]
    alone = node_indices(weights[None], communities)
    for name, values in node_indices(np.stack([weights, shuffled, 0 * weights]), communities[order]).items():
        np.testing.assert_allclose(values[1], alone[name][0, order], atol=1e-12)
        assert not values[2].any()


def test_a_vanishing_edge_leaves_the_counts_right():
    chain = edge_matrix(np.array([1e-14, 0, 0, 0.5, 0, 0.5]), 4)
    np.testing.assert_allclose(centrality_indices(chain[None])["betweenness"][0], [0, 2, 2, 0])


def test_opportunities_count_the_nodes_and_pairs_that_could_be_bridged():
    communities = np.array([0, 0, 0, 1, 2])
    assert bridge_opportunities("strength", communities).tolist() == [2, 2, 2, 4, 4]
    assert bridge_opportunities("betweenness", communities).tolist() == [5, 5, 5, 3, 3]
    assert bridge_opportunities("closeness", communities).tolist() == [1] * 5


def test_tied_nodes_share_their_ranks():
    values = np.array([[0, 0.3, 0, 0.1 + 0.2, 0]])
    assert [span.tolist() for span in rank_spans(values[0])] == [[3, 1, 3, 1, 3], [5, 2, 5, 2, 5]]
    low, high = [0, 0, 1 / 3, 1 / 3, 1 / 3], [0.5, 0.5, 0, 0, 0]
    np.testing.assert_allclose(rank_shares(values), [low, high, low, high, low])
    assert rank_quantile(rank_shares(values), 0.975).tolist() == [5, 2, 5, 2, 5]


@given(st.integers(0, 1000))
def test_rank_shares_add_up_and_ignore_column_order(seed):
    rng = np.random.default_rng(seed)
    values, order = rng.integers(-1, 2, (20, 6)).astype(float), rng.permutation(6)
    shares = rank_shares(values)
    np.testing.assert_allclose([shares.sum(0), shares.sum(1)], 1)
    np.testing.assert_allclose(rank_shares(values[:, order]), shares[order], atol=1e-12)
