"""What a plan takes the true edges to be: learnt from an exploration, or assumed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import ndtr

from workbench.errors import Unfittable, WorkbenchError
from workbench.hypotheses.evidence import edge_positions
from workbench.hypotheses.language import parse_hypotheses
from workbench.hypotheses.terms import Edge
from workbench.networks.method import check_testable
from workbench.samples.checks import MOST_NODES
from workbench.samples.sample import Sample
from workbench.stats.arrays import Floats, edge_indices, invert, unit_diagonal
from workbench.stats.estimate import normal_edge_covariance
from workbench.stats.shrinkage import true_edge_quantiles
from workbench.validate import check_integer, check_number, listing

_FEWEST_ALIKE = 10


@dataclass(frozen=True)
class Expectation:
    z: Floats  # (trials, k): the true Fisher z of the named edges in each trial
    seen: Floats  # (k,): the explored or assumed partial correlations
    spread: Floats  # (k, k): their K
    correlation: Floats  # (p, p)
    counted: float = 1.0  # the share of the rows that the tests count, which missing answers lower


def read_assumed(assume: Any, nodes: Sequence[str] | None, edges: Sequence[Edge]) -> dict[Edge, float]:
    if not isinstance(assume, Mapping):
        raise WorkbenchError('assume gives the partial correlation of each edge, as in {"A--B": 0.2, "A--C": 0}.')
    values = {}
    for key, value in assume.items():
        try:
            ((edge,),) = (hypothesis.edges for hypothesis in parse_hypotheses(f"{key} > 0", nodes))
        except ValueError as error:
            raise WorkbenchError(f"The key {key!r} of assume is not one edge, such as 'A--B'. {error}") from error
        if edge not in edges or edge in values:
            raise WorkbenchError(f"assume has {edge} twice, or no hypothesis names it. Remove it.")
        values[edge] = check_number(f"The assumed {edge}", value, -1, 1)
    return values


def assumed(values: dict[Edge, float], edges: Sequence[Edge], items: int | None, trials: int) -> Expectation:
    """Normal items, with every other edge at zero."""
    if missing := [str(edge) for edge in edges if edge not in values]:
        raise WorkbenchError(
            f"Without an exploration, a plan needs the size of {listing(missing)}. Give each in assume=, "
            f"as in {{{missing[0]!r}: 0.2}}."
        )
    nodes = sorted({node for edge in edges for node in edge})
    p = len(nodes) if items is None else check_integer("items", items, len(nodes), MOST_NODES)
    first, second = edge_positions(edges, nodes)
    partial, sizes = np.zeros((p, p)), np.array([values[edge] for edge in edges])
    partial[first, second] = partial[second, first] = sizes
    try:
        correlation = unit_diagonal(invert(np.eye(p) - partial))
    except Unfittable:
        raise WorkbenchError("No network has all the assumed edges at once. Make some smaller.") from None
    spread = normal_edge_covariance(partial, first, second)
    return Expectation(np.tile(np.arctanh(sizes), (trials, 1)), sizes, spread, correlation)


def explored(
    sample: Sample, values: dict[Edge, float], edges: Sequence[Edge], trials: int, rng: np.random.Generator
) -> Expectation:
    """Each named edge is shrunk among its like: the bridges, or the edges within communities."""
    estimate = sample.estimate
    check_testable(estimate, "a plan")
    first, second = edge_positions(edges, sample.nodes)
    spread = estimate.edge_covariance(first, second)
    z, se = np.arctanh(estimate.partial), np.sqrt(estimate.z_variance)
    u = ndtr(rng.standard_normal((trials, len(edges))) @ np.linalg.cholesky(unit_diagonal(spread)).T)
    community = np.array(sample.coords["community"][1])
    bridge, every = community[:, None] != community, edge_indices(estimate.p)
    is_named = np.zeros_like(bridge)
    is_named[first, second] = is_named[second, first] = True
    truth = np.empty_like(u)
    for kind in np.unique(bridge[first, second]):
        own, alike = bridge[first, second] == kind, bridge[every] == kind
        alike = (alike | (alike.sum() < _FEWEST_ALIKE)) & ~is_named[every]
        named = first[own], second[own]
        truth[:, own] = true_edge_quantiles(z[named], se[named], z[every][alike], se[every][alike], u[:, own])
    for edge, value in values.items():
        truth[:, edges.index(edge)] = np.arctanh(value)
    return Expectation(truth, estimate.partial[first, second], spread, estimate.correlation, estimate.n / sample.n)
