"""Where the nodes go. Every figure and panel of one sample shares this layout."""

from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache

import numpy as np
import xarray as xr

from workbench.errors import WorkbenchError
from workbench.stats.arrays import Bools, Floats, Ints, edge_indices
from workbench.validate import unknown

Layout = Mapping[str, Sequence[float]]

_RIDGE = 0.25  # gives partial correlations even with fewer people than items
_STEPS = 60


def spacing(p: int) -> float:
    """The least distance between two of ``p`` nodes, in a layout that runs from -1 to 1."""
    return min(1.6 / p**0.5, 0.55)


def network_layout(ds: xr.Dataset, moved: Layout | None = None) -> dict[str, tuple[float, float]]:
    """Each node's ``(x, y)``, from -1 to 1. ``moved`` overrides some or all of them.

    Only the correlations and the communities count, so the layout stays put when the fit changes.
    """
    nodes = ds["node"].values
    order = np.argsort(nodes)  # so that the order of the columns changes nothing
    correlation = np.round(ds["correlation"].values[np.ix_(order, order)], 6).astype(float)
    communities = tuple(ds["community"].values[order].tolist())
    points = _arrange(correlation.tobytes(), communities)[np.argsort(order)]
    layout = {node: (z.real, z.imag) for node, z in zip(nodes.tolist(), points.tolist(), strict=True)}
    return layout if moved is None else layout | check_layout(moved, layout)


def check_layout(layout: Layout, nodes: Collection[str]) -> dict[str, tuple[float, float]]:
    if not isinstance(layout, Mapping):
        raise WorkbenchError('layout maps nodes to places, such as {"A1": (0.5, -1)}.')
    for node in layout:
        if node not in nodes:
            raise unknown("node", node, nodes)
    return {node: _check_place(node, place) for node, place in layout.items()}


def _check_place(node: str, place: Sequence[float]) -> tuple[float, float]:
    try:
        x, y = np.asarray_chkfinite(place, dtype=float)
        return float(x), float(y)
    except (TypeError, ValueError):
        raise WorkbenchError(f"The place of {node!r} must be two numbers, x and y, not {place!r}.") from None


@lru_cache(maxsize=16)
def _arrange(correlation: bytes, communities: tuple[str, ...]) -> Floats:
    """Points as complex numbers."""
    p = len(communities)
    precision = np.linalg.inv(np.frombuffer(correlation).reshape(p, p) + _RIDGE * np.eye(p))
    scale = np.sqrt(np.abs(np.diag(precision)))
    strength = np.abs(precision) / np.outer(scale, scale)
    strangers = np.array(communities)[:, None] != np.array(communities)
    distance = _distances(strength, strangers)
    first, second = edge_indices(p)
    strongest = np.argsort(-strength[first, second], kind="stable")[: min(3 * p, 200)]
    return np.round(_spread(_least_stress(distance), strangers, first[strongest], second[strongest]), 4)


def _distances(strength: Floats, strangers: Bools) -> Floats:
    """Shortest paths along strong edges, with a toll for leaving a community."""
    distance = 1 / (strength + 0.02)
    np.fill_diagonal(distance, 0)
    for via in range(len(distance)):
        np.minimum(distance, distance[:, via, None] + distance[via], out=distance)
    return distance / distance.mean() + 0.8 * strangers


def _least_stress(distance: Floats) -> Floats:
    """Stress majorisation (Gansner, Koren & North, 2004), started from classical scaling."""
    p = len(distance)
    centring = np.eye(p) - 1 / p
    axes = np.linalg.eigh(-centring @ distance**2 @ centring)[1][:, -2:]
    axes *= np.where(np.cos(np.arange(p)) @ axes < 0, -1, 1)  # an eigenvector's sign is arbitrary
    points = axes[:, 1] + 1j * axes[:, 0] + 0.02 * np.exp(2.4j * np.arange(p))  # no two start as one
    weight = (1 - np.eye(p)) / (distance + np.eye(p)) ** 2
    solver = np.linalg.inv(np.diag(weight.sum(axis=1)) - weight + 1 / p)
    for _ in range(2 * _STEPS):
        points = solver @ (weight * distance * _offsets(points)[0]).sum(axis=1)
    return points


def _offsets(points: Floats) -> tuple[Floats, Floats]:
    """The direction and the distance from each point to each other."""
    offset = points[:, None] - points
    length = np.abs(offset)
    np.fill_diagonal(length, np.inf)
    return offset * (1 / np.maximum(length, 1e-9)), length


def _spread(points: Floats, strangers: Bools, first: Ints, second: Ints) -> Floats:
    """Fill the square, move nodes off the strongest edges, and keep them ``spacing`` apart."""
    least = spacing(len(points))
    points = _stretch(points.real) + 1j * _stretch(points.imag)
    for step in range(20 * _STEPS):
        direction, length = _offsets(points)
        if step >= _STEPS and length.min() >= least:
            break
        wanted = least * (1.04 + 0.25 * strangers * (step < _STEPS))  # while it can, a gap between communities
        points = points + 0.5 * (direction * np.maximum(wanted - length, 0)).sum(axis=1)
        if step < _STEPS:
            points += 0.4 * (1 - step / _STEPS) * _off_edges(points, first, second, 0.5 * least)
        # Walls that give a little, so that nodes neither line up along them nor meet in a corner.
        points += 0.5 * (np.clip(points.real, -0.95, 0.95) + 1j * np.clip(points.imag, -0.95, 0.95) - points)
    return np.clip(points.real, -1, 1) + 1j * np.clip(points.imag, -1, 1)


def _stretch(values: Floats) -> Floats:
    return 1.9 * (values - values.min()) / np.ptp(values) - 0.95


def _off_edges(points: Floats, first: Ints, second: Ints, clearance: float) -> Floats:
    """Moves that part each edge from the nodes that it passes too closely."""
    edge = points[second] - points[first]
    length = np.abs(edge)
    seen = (points[:, None] - points[first]) * (edge / length).conj()  # along the edge, and across it
    node, near = np.nonzero((np.abs(seen.imag) < clearance) & (seen.real > 1e-6) & (seen.real < length - 1e-6))
    across = seen.imag[node, near]
    push = 1j * (edge / length)[near] * (np.copysign(clearance, across) - across)
    moves = np.zeros_like(points)
    np.add.at(moves, np.r_[node, first[near], second[near]], np.r_[push, -push / 2, -push / 2])
    return moves
