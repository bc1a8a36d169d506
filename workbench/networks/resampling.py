"""Batches of resamples, and every index of each."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from workbench.networks.method import Method
from workbench.networks.refitting import refit
from workbench.samples.sample import Sample
from workbench.stats.arrays import Bools, Floats, Ints, edge_indices
from workbench.stats.indices import node_indices
from workbench.stats.resampled import correlation_with


def batch_size(rows: int, p: int) -> int:
    """How many refits take a moment. It fixes the random streams, so it must not depend on the machine."""
    return int(np.clip(4e6 // (rows * p + 4 * p**3), 1, 100))


class Batch(NamedTuple):
    drop: float  # the share of cases left out; 0 for the bootstrap
    start: int
    size: int
    seed: np.random.SeedSequence


class Refits(NamedTuple):
    """What a batch gives. The arrays have a row for each resample that was fitted."""

    edges: Floats  # (resamples, edges); none from case-dropping
    nodes: Floats  # (resamples, indices, p); none from case-dropping
    correlations: Floats  # (resamples, indices + 1) with the original; the edges' comes last
    empty: Bools
    failures: list[str]


@dataclass(frozen=True)
class Refitter:
    sample: Sample
    method: Method
    weights: Floats  # the original network
    communities: Ints

    @cached_property
    def indices(self) -> dict[str, Floats]:
        return {name: values[0] for name, values in node_indices(self.weights[None], self.communities).items()}

    def batches(self, counts: dict[float, int], seed: int) -> list[Batch]:
        """Cut the resamples of each drop into batches."""
        size = batch_size(self.sample.n if self.sample.has_rows else 0, len(self.weights))
        return [
            Batch(drop, start, min(size, count - start), np.random.SeedSequence(seed, spawn_key=(level, start)))
            for level, (drop, count) in enumerate(counts.items())
            for start in range(0, count, size)
        ]

    def __call__(self, batch: Batch) -> Refits:
        rng, keep = np.random.default_rng(batch.seed), 1 - batch.drop if batch.drop else None
        weights, failures = refit(self.method, self.sample, keep, batch.size, rng)
        first, second = edge_indices(len(self.weights))
        edges = weights[:, first, second]
        nodes = np.stack(list(node_indices(weights, self.communities).values()), axis=1)
        correlations = np.column_stack(
            [
                correlation_with(np.stack(list(self.indices.values())), nodes),
                correlation_with(self.weights[first, second], edges),
            ]
        )
        kept = slice(0 if batch.drop else None)
        return Refits(edges[kept], nodes[kept], correlations, np.count_nonzero(edges, axis=1) == 0, failures)
