"""The posterior of the named edges, from one sample or from independent groups."""

import hashlib
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from workbench.errors import WorkbenchError
from workbench.hypotheses.terms import Edge
from workbench.networks.groups import as_groups, in_group
from workbench.networks.method import check_testable
from workbench.samples.notes import notes_of_groups
from workbench.samples.sample import Sample, as_sample
from workbench.stats.arrays import Floats, Ints, outer
from workbench.stats.edge_posterior import edge_posterior

Data: TypeAlias = Sample | pd.DataFrame | Mapping[Any, Sample | pd.DataFrame]

_EFFECTIVE_DRAWS_TIMES_ITEMS = 40_000  # of the Gibbs sampler, which runs fewer chains for more items


class NamedPosterior(NamedTuple):
    """Of the Fisher z of the edges that hypotheses name."""

    mean: Floats
    covariance: Floats
    noise: Floats  # a sampler's error in each mean, in SDs; 0 for the closed form

    def resampled(self, rng: np.random.Generator) -> tuple[Floats, Floats]:
        """The mean and covariance that another run of the sampler might have given."""
        shift, stretch = rng.standard_normal((2, len(self.mean)))
        mean = self.mean + self.noise * (np.linalg.cholesky(self.covariance) @ shift)
        return mean, self.covariance * outer(np.exp(self.noise * stretch / np.sqrt(2)))


class Evidence:
    """One sample, under the key None, or several by the name of their group."""

    def __init__(self, data: Data) -> None:
        self.samples: dict[str | None, Sample] = {}
        self.samples.update(as_groups(data).items() if isinstance(data, Mapping) else [(None, as_sample(data))])
        for name, sample in self.samples.items():
            with nullcontext() if name is None else in_group(name):
                check_testable(sample.estimate, "Bayes factors")
        self.nodes = next(iter(self.samples.values())).nodes
        self.groups = None if None in self.samples else [str(name) for name in self.samples]

    @property
    def attrs(self) -> dict[str, Any]:
        if self.groups is None:
            return self.samples[None].attrs
        each = {name: self.samples[name].attrs for name in sorted(self.groups)}
        prints = repr([(name, attrs["fingerprint"]) for name, attrs in each.items()])
        return {
            "n": sum(attrs["n"] for attrs in each.values()),
            "groups": {name: each[name]["n"] for name in self.groups},
            **{key: "; ".join(sorted({a[key] for a in each.values()})) for key in ("data", "standard_errors")},
            "fingerprint": hashlib.sha256(prints.encode()).hexdigest(),
            "notes": notes_of_groups({name: attrs["notes"] for name, attrs in each.items()}),
        }

    def posterior(self, edges: Sequence[Edge], prior_sd: float, seed: int) -> NamedPosterior:
        k = len(edges)
        mean, covariance, noise = np.zeros(k), np.zeros((k, k)), np.zeros(k)
        for group, sample in self.samples.items():
            own = np.flatnonzero([edge.group == group for edge in edges])
            if len(own):
                first, second = edge_positions([edges[i] for i in own.tolist()], sample.nodes)
                whole = edge_posterior(sample.estimate, prior_sd, seed)
                mean[own], covariance[own[:, None], own] = whole.of_edges(first, second)
                noise[own] = whole.sampled * np.sqrt(len(sample.nodes) / _EFFECTIVE_DRAWS_TIMES_ITEMS)
        return NamedPosterior(mean, covariance, noise)


def edge_positions(edges: Sequence[Edge], nodes: Sequence[str]) -> tuple[Ints, Ints]:
    first, second = np.array([[nodes.index(node) for node in edge] for edge in edges]).T
    return first, second


def check_same(evidence: Evidence, attrs: Mapping[str, Any]) -> Evidence:
    if any(evidence.attrs[key] != attrs[key] for key in ("fingerprint", "data")):
        raise WorkbenchError(
            "This is not the sample that the hypotheses were tested on: its rows, items or options differ. "
            "Pass that one."
        )
    return evidence
