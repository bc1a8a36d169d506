"""Shortest paths through stacks of networks. An edge's length is 1 / weight; only positive weights are edges."""

import numpy as np
from scipy.sparse import coo_array, csr_array
from scipy.sparse.csgraph import floyd_warshall

from workbench.stats.arrays import Bools, Floats

# Paths whose lengths differ by less than this share are tied, so that rounding cannot choose between them.
TIED = 1e-10


class ShortestPaths:
    """The shortest paths between all nodes of each network in ``weights`` (networks, p, p)."""

    def __init__(self, weights: Floats) -> None:
        with np.errstate(divide="ignore"):
            self._lengths = 1 / np.abs(np.where(weights > 0, weights, 0))
        self.distances = np.empty(weights.shape)
        # Building a sparse array costs as much as solving it, so one is refilled.
        graph = csr_array(np.ones(weights.shape[1:]))
        for lengths, distances in zip(self._lengths, self.distances, strict=True):
            graph.data = lengths.ravel()
            distances[:] = floyd_warshall(graph)

    def reach(self, pairs: Bools) -> tuple[Floats, Floats]:
        """How many of its partners in ``pairs`` (p, p) each node reaches, and the sum of their distances."""
        reached = pairs & np.isfinite(self.distances)
        return reached.sum(-1), np.where(reached, self.distances, 0).sum(-1)

    def betweenness(self, pairs: Bools, share_ties: bool) -> Floats:
        """How many shortest paths between ``pairs`` pass through each node (Brandes, 2001).

        With ``share_ties``, a pair's tied paths count as one between them.
        """
        shape = self.distances.shape
        steps = self._steps()
        starts = np.broadcast_to(np.eye(shape[-1]), shape).ravel()
        arriving = _accumulate(steps.T, starts)
        ends = np.broadcast_to(pairs, shape).ravel()
        leaving = _accumulate(steps, ends / np.maximum(arriving + starts, 1) if share_ties else ends.astype(float))
        return (arriving * leaving).reshape(shape).sum(-2) / 2

    def _steps(self) -> coo_array:
        """Links (network, source, node) to (network, source, next node) along the source's shortest paths."""
        p = self.distances.shape[-1]
        distances = np.where(np.isfinite(self.distances), self.distances, np.nan)
        edges = np.flatnonzero(self._lengths <= distances * (1 + TIED))
        network, tail, head = edges // p**2, edges // p % p, edges % p
        rows = distances.reshape(-1, p)
        by_edge = rows.take(network * p + tail, axis=0)
        by_edge += self._lengths.ravel()[edges, None]
        tight = np.flatnonzero(by_edge < (rows * (1 + TIED)).take(network * p + head, axis=0))
        edge, source = np.divmod(tight, p)
        tail, head, row = tail[edge], head[edge], (network[edge] * p + source) * p
        # An edge too short to register beside a very long one must not close a loop.
        onward = distances.ravel()[row + tail] < distances.ravel()[row + head]
        return coo_array((onward.astype(float), (row + tail, row + head)), shape=(distances.size,) * 2)


def _accumulate(steps: coo_array, values: Floats) -> Floats:
    """The sum of ``values`` over every walk of one or more steps."""
    total = np.zeros_like(values)
    while (values := steps @ values).any():
        total += values
    return total
