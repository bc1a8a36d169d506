"""How edges look. Each kind has its own dashes, so that colour is never the only sign."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import xarray as xr

from workbench.plots.figure import MUTED, NEGATIVE, POSITIVE
from workbench.stats.arrays import Bools, Floats, Ints


@dataclass(frozen=True)
class Stroke:
    name: str
    colour: str
    dashes: tuple[float, ...]  # in the layout's units; none for a solid line
    sign: str  # what a cell of the matrix shows besides its colour: "dash", "dot", "cross" or ""


STROKES = (
    Stroke("positive", POSITIVE, (), ""),
    Stroke("negative", NEGATIVE, (0.036, 0.016), "dash"),
    Stroke("absent", MUTED, (0.007, 0.015), "dot"),
    Stroke("undecided", "#9A8449", (0.03, 0.01, 0.005, 0.01), ""),
    Stroke("contrary", "#AA4499", (0.016, 0.016), "cross"),
)
ABSENT = 2  # its position in STROKES. The ones before it are present, and have a weight.


@dataclass(frozen=True)
class Edges:
    """From the faintest to the strongest. The ends are positions among the scene's nodes."""

    first: Ints
    second: Ints
    stroke: Ints  # positions in STROKES
    width: Floats
    opacity: Floats
    texts: list[str]  # empty unless the weights are written out


def edge_strokes(ds: xr.Dataset) -> Ints:
    """Each pair's position in STROKES, or -1 for a pair that a method with no test of absence left out."""
    present, negative = ds["present"].values, ds["weight"].values < 0
    masks = {"positive": present & ~negative, "negative": present & negative}
    masks |= {stroke.name: ds[stroke.name].values for stroke in STROKES if stroke.name in ds}
    return np.select(list(masks.values()), range(len(masks)), -1)


@dataclass(frozen=True)
class Pen:
    scale: float  # the weight that gets the widest line
    widest: float
    matrix: bool
    close: bool  # in a close-up, the weights are written out

    def edges(self, strokes: Ints, weight: Floats, lit: Bools | None) -> Edges:
        """The pairs that have a stroke. If some are ``lit``, the rest fade."""
        first, second = np.nonzero(np.triu(strokes >= 0, 1))
        strength = np.abs(weight[first, second])
        order = np.argsort(strength if lit is None else strength + lit[first, second], kind="stable")
        ends = first[order], second[order]
        stroke, present = strokes[ends], strokes[ends] < ABSENT
        width, opacity = self._weighted(strength[order])
        # The more edges there are with no weight, the fainter each is.
        sparseness = np.clip(7 / np.sqrt(max((~present).sum(), 1)), 0.15, 1)
        width = np.where(present, width, 0.004 + 0.004 * sparseness**2)
        opacity = np.where(present, opacity, np.where(stroke == ABSENT, 0, 0.3) if self.matrix else sparseness)
        if lit is not None:
            opacity = np.where(lit[ends], opacity, 0.12 * opacity)
            width = np.where(lit[ends], width, np.minimum(width, 0.3 * self.widest))
        texts = [_signed(value).lstrip("+") if value else "" for value in weight[ends]] if self.close else []
        return Edges(*ends, stroke, width, opacity, texts)

    def key(self, edges: Edges) -> list[tuple[int, str, float, float]]:
        """Each stroke in use. Positive and negative are drawn at round weights, to show the scale."""
        strong = max((size for size in (0.04, 0.08, 0.2, 0.4, 0.8) if size <= self.scale), default=self.scale)
        key = []
        for at in np.unique(edges.stroke).tolist():
            if at >= ABSENT:
                key.append((at, STROKES[at].name, 0.007, (0.3 * (at != ABSENT)) if self.matrix else 1.0))
            else:
                sizes = np.array([strong, strong / 4])
                looks = zip(sizes * (-1) ** at, *self._weighted(sizes), strict=True)
                key += [(at, _signed(size), float(width), float(opacity)) for size, width, opacity in looks]
        return key

    def _weighted(self, strength: Floats) -> tuple[Any, Any]:
        """The width and the opacity at each absolute weight."""
        share = np.minimum(strength / self.scale, 1)
        opacity = 0.12 + 0.88 * share**0.75 if self.matrix else np.minimum(0.25 + 1.5 * share, 1)
        return self.widest * np.maximum(share, 0.07), opacity


def _signed(weight: float) -> str:
    return f"{weight:+.2f}".replace("-", "−")
