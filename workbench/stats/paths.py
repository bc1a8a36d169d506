"""Shortest paths through stacks of networks. An edge's length is 1 / weight; only positive weights are edges."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import floyd_warshall

from workbench.stats.arrays import Bools, Floats

# Paths whose lengths differ by less than this share are tied, so that rounding cannot choose between them.
TIED = 1e-10


class ShortestPaths:
    """The shortest paths between all nodes of each network in ``weights`` (networks, p, p)."""

    def __init__(self, weights: Floats) -> None:
        with np.errstate(divide="ignore"):
            self._lengths = np.ascontiguousarray(1 / np.where(weights > 0, weights, 0), dtype=float)
        self.distances = np.empty(weights.shape)
        # Building a sparse array costs as much as solving it, so one is refilled.
        graph = csr_array(np.ones(weights.shape[1:]))
        for lengths, distances in zip(self._lengths, self.distances, strict=True):
            graph.data = lengths.ravel()
            distances[:] = floyd_warshall(graph)
        self._nearest = np.argsort(self.distances)

    def reach(self, pairs: Bools) -> tuple[Floats, Floats]:
        """How many of its partners in ``pairs`` (p, p) each node reaches, and the sum of their distances."""
        reached = pairs & np.isfinite(self.distances)
        return reached.sum(-1), np.where(reached, self.distances, 0).sum(-1)

    def betweenness(self, pairs: Bools, share_ties: bool) -> Floats:
        """How many shortest paths between ``pairs`` pass through each node (Brandes, 2001).

        With ``share_ties``, a pair's tied paths count as one between them.
        """
        from workbench.stats.paths_loop import count_paths

        through = np.zeros(self.distances.shape[:2])
        count_paths(self._lengths, self.distances, self._nearest, pairs, share_ties, 1 + TIED, through)
        return through / 2
