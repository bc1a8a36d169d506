"""The compiled loop of ``ShortestPaths.betweenness``. Importing this module imports numba."""

import numpy as np

from workbench.stats.arrays import Bools, Floats, Ints
from workbench.stats.compiled import compiled


@compiled
def count_paths(
    lengths: Floats, distances: Floats, nearest: Ints, pairs: Bools, share_ties: bool, slack: float, through: Floats
) -> None:
    """Add to ``through`` the paths that pass each node. ``nearest`` lists the nodes by distance from each source."""
    p = len(pairs)
    neighbours, degree = np.empty((p, p), np.int64), np.empty(p, np.int64)
    before, count = np.empty((p, p), np.int64), np.empty(p, np.int64)
    arriving, leaving = np.empty(p), np.empty(p)
    for k in range(len(lengths)):
        for node in range(p):
            found = 0
            for other in range(p):  # an edge with a shorter way round it is on no shortest path
                neighbours[node, found] = other
                found += lengths[k, node, other] < distances[k, node, other] * slack
            degree[node] = found
        for source in range(p):
            for node in range(p):
                arriving[node] = leaving[node] = 0.0
            arriving[source] = 1.0
            for place in range(1, p):
                node = nearest[k, source, place]
                bound, found = distances[k, source, node] * slack, 0
                for i in range(degree[node]):
                    other = before[node, found] = neighbours[node, i]
                    found += distances[k, source, other] + lengths[k, node, other] < bound
                count[node] = found
                for i in range(found):
                    arriving[node] += arriving[before[node, i]]
            for place in range(p - 1, 0, -1):
                node = nearest[k, source, place]
                onward = leaving[node]
                through[k, node] += arriving[node] * onward
                if pairs[source, node] and arriving[node] > 0:
                    onward += 1 / arriving[node] if share_ties else 1.0
                for i in range(count[node]):
                    leaving[before[node, i]] += onward
