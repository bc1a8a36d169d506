"""Bridge and centrality indices of stacks of networks (networks, p, p), as (networks, p) arrays."""

import numpy as np

from workbench.stats.arrays import Bools, Floats, Ints
from workbench.stats.paths import ShortestPaths

BRIDGE_INDICES = ("strength", "expected_influence", "expected_influence_2", "betweenness", "closeness")
CENTRALITY_INDICES = ("strength", "expected_influence", "betweenness", "closeness")
BRIDGE = "bridge_"  # starts the name of a bridge index where both kinds are listed


def node_indices(weights: Floats, communities: Ints) -> dict[str, Floats]:
    """Every index; those of bridges if there are communities to join."""
    if not communities.any():
        return centrality_indices(weights)
    shared = None if (weights < 0).any() else ShortestPaths(weights)
    bridging = {BRIDGE + name: values for name, values in bridge_indices(weights, communities, shared).items()}
    return bridging | centrality_indices(weights, shared)


def crossing(communities: Ints) -> Bools:
    """Which pairs of nodes lie in different communities."""
    return communities[:, None] != communities


def bridge_indices(weights: Floats, communities: Ints, paths: ShortestPaths | None = None) -> dict[str, Floats]:
    """The indices of Jones, Ma & McNally (2021). Paths use the positive edges only."""
    across = crossing(communities)
    bridging = weights * across
    paths = paths or ShortestPaths(weights)
    reached, distance = paths.reach(across)
    values = (
        np.abs(bridging).sum(-1),
        bridging.sum(-1),
        (bridging + weights @ weights * across).sum(-1),
        paths.betweenness(across, share_ties=False),
        _ratio(reached, distance),
    )
    return dict(zip(BRIDGE_INDICES, values, strict=True))


def centrality_indices(weights: Floats, paths: ShortestPaths | None = None) -> dict[str, Floats]:
    """Paths use the edges' absolute weights."""
    p = weights.shape[-1]
    others = ~np.eye(p, dtype=bool)
    sizes = np.abs(weights)
    paths = paths or ShortestPaths(sizes)
    reached, distance = paths.reach(others)
    values = (
        sizes.sum(-1),
        weights.sum(-1),
        paths.betweenness(others, share_ties=True),
        # Wasserman and Faust's factor, which is 1 in a connected network.
        _ratio((reached / (p - 1)) ** 2, distance),
    )
    return dict(zip(CENTRALITY_INDICES, values, strict=True))


def bridge_opportunities(index: str, communities: Ints) -> Floats:
    """What adjusts a bridge index for community size: the nodes, or pairs of nodes, that each node could bridge."""
    outside = crossing(communities).sum(-1)
    if index == "closeness":  # a mean already
        return np.ones(len(communities))
    return np.maximum(outside.sum() / 2 - outside if index == "betweenness" else outside, 1)


def _ratio(numerator: Floats, denominator: Floats) -> Floats:
    return np.divide(numerator, denominator, out=np.zeros(denominator.shape), where=denominator > 0)
