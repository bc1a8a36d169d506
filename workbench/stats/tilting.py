"""Importance sampling of a standard normal within polyhedra, one variable at a time.

The constraints are triangularised, tightest first (Genz, 1992), so that each one bounds the last variable that it
involves. Expectation propagation stands a Gaussian in for each, and a variable's proposal is tilted by those of
the constraints still to come. The first dimension of every array runs over a batch of polyhedra.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.special import erfcx, log_ndtr, ndtri_exp

from workbench.stats.arrays import Bools, Floats, Ints, outer

_DEPENDENT = 1e-7
_SHARPEST = 1e12  # a stand-in's precision, which in a needle-thin polyhedron would grow until it overflowed
# A shared gap has an exponential tail, which a Gaussian of its own width would reach too rarely.
_GAP_WIDENING = 1.4


@dataclass(frozen=True)
class Proposal:
    weights: Floats  # (batch, m, d), triangular
    bounds: Floats  # (batch, m)
    last: Ints  # (batch, m), the variable that each constraint bounds; -1 for padding
    slopes: Floats  # (batch, d, d), of a variable's mean on the earlier variables
    shifts: Floats  # (batch, d)
    sds: Floats  # (batch, d)

    @staticmethod
    def fit(weights: Floats, bounds: Floats, is_gap: Bools) -> "Proposal":
        """For ``weights @ x > bounds``. Rows marked ``is_gap`` are drawn first; rows of zeros are padding."""
        lengths = np.linalg.norm(weights, axis=-1)
        real = lengths > 0
        lengths[~real] = 1
        bounds = np.where(real, bounds / lengths, -40)
        weights, gap_first = _triangular(weights / lengths[..., None], bounds, is_gap)
        last = np.where(weights != 0, np.arange(weights.shape[-1]), -1).max(axis=-1)
        slopes, shifts, sds = _tilts(weights, last, *_sites(weights, bounds))
        sds = np.where(gap_first, np.minimum(_GAP_WIDENING * sds, 1), sds)
        return Proposal(weights, bounds, last, slopes, shifts, sds)

    def take(self, index: Ints | slice) -> "Proposal":
        return Proposal(*(array[index] for array in vars(self).values()))

    def log_weights(self, points: int, replicates: int, rng: np.random.Generator) -> Floats:
        """(batch, replicates, points). Each replicate's mean weight is an unbiased estimate of the probability."""
        batch, d = self.shifts.shape
        each = np.arange(batch)[:, None]
        x = np.empty((batch, d, replicates * points))
        total = np.zeros((batch, replicates * points))
        for j, step in enumerate(_lattice_steps(d)):
            ending = self.last == j
            index = np.argsort(~ending, axis=1, kind="stable")[:, : max(1, ending.sum(axis=1).max())]
            rows = self.weights[each, index]
            own = np.where(ending[each, index], rows[..., j], 0)[..., None]
            limits = (self.bounds[each, index, None] - rows[..., :j] @ x[:, :j]) / np.where(own == 0, 1, own)
            mean = self.shifts[:, j, None] + (self.slopes[:, j, None, :j] @ x[:, :j])[:, 0]
            sd = self.sds[:, j, None]
            low = (np.where(own > 0, limits, -np.inf).max(axis=1) - mean) / sd
            high = (np.where(own < 0, limits, np.inf).min(axis=1) - mean) / sd if (own < 0).any() else None
            # A randomly shifted Kronecker lattice, folded so that the integrand becomes periodic.
            u = np.abs(2 * ((rng.random((batch, replicates, 1)) + step * np.arange(points)) % 1) - 1)
            draw, log_mass = _truncated(low, high, u.reshape(batch, -1).clip(1e-15, 1 - 1e-15))
            x[:, j] = mean + sd * draw
            total += log_mass + np.log(sd) + (draw - x[:, j]) * (draw + x[:, j]) / 2
        return total.reshape(batch, replicates, points)


@cache
def _lattice_steps(d: int) -> Floats:
    numbers = np.arange(2, 8 * d + 2)
    primes = numbers[(numbers[:, None] % numbers == 0).sum(axis=1) == 1]
    return np.sqrt(primes[:d]) % 1


def _truncated(low: Floats, high: Floats | None, u: Floats) -> tuple[Floats, Floats]:
    """Quantiles of the standard normal between two bounds, and the log of its mass there."""
    if high is None:
        log_mass = log_ndtr(-low)
        return -ndtri_exp(np.log(u) + log_mass), log_mass
    # Mirrored where need be into the lower tail, in which logs keep their precision.
    mirror = low > -high
    start, end = log_ndtr(np.where(mirror, -high, low)), log_ndtr(np.where(mirror, -low, high))
    share = -np.expm1(np.minimum(start - end, 0))
    draw = ndtri_exp(end + np.log1p(-share * np.where(mirror, 1 - u, u)))
    with np.errstate(divide="ignore"):  # the bounds may have crossed, which gives a weight of 0
        return np.where(mirror, -draw, draw), end + np.log(share)


def _above(bound: Floats) -> tuple[Floats, Floats]:
    """The mean and variance of the standard normal above a bound."""
    mean = np.sqrt(2 / np.pi) / erfcx(np.maximum(bound, -30) / np.sqrt(2))
    far = np.maximum(bound, 100) ** -2
    return mean, np.where(bound > 100, far * (1 - 6 * far), 1 - mean * (mean - bound))


def _triangular(weights: Floats, bounds: Floats, is_gap: Bools) -> tuple[Floats, Bools]:
    """Rotate by Gram and Schmidt. Also says which variables are gaps."""
    each = np.arange(len(weights))
    left, needed = weights.copy(), bounds.copy()
    columns, gap_first = [], []
    while (open_ := (lengths := np.linalg.norm(left, axis=-1)) > _DEPENDENT).any():
        lengths[~open_] = np.inf
        open_gaps = open_ & is_gap
        gap_first.append(open_gaps.any(axis=1))
        tightness = needed / lengths
        row = np.where(np.where(gap_first[-1][:, None], open_gaps, open_), tightness, -np.inf).argmax(axis=1)
        direction = left[each, row] / lengths[each, row, None]
        column = (left @ direction[..., None])[..., 0]
        left -= column[..., None] * direction[:, None]
        needed -= column * _above(tightness[each, row])[0][:, None]
        columns.append(np.where(open_ & (np.abs(column) > 1e-12), column, 0))
    return np.stack(columns, axis=-1), np.stack(gap_first, axis=-1)


def _sites(weights: Floats, bounds: Floats) -> tuple[Floats, Floats]:
    """Each constraint's Gaussian stand-in, as a precision and a precision times a mean."""
    precision, pull = np.zeros((2, *bounds.shape))
    unit = np.eye(weights.shape[-1])
    todo = np.arange(len(weights))
    for sweep in range(300):
        rows, old_precision, old_pull = weights[todo], precision[todo], pull[todo]
        spread = rows @ np.linalg.inv(unit + (rows.mT * old_precision[:, None]) @ rows)
        variance = np.maximum((spread * rows).sum(axis=-1), 1e-30)
        mean = (spread @ (rows.mT @ old_pull[..., None]))[..., 0]
        cavity = variance / np.maximum(1 - variance * old_precision, 1e-12)
        centre = cavity * (mean / variance - old_pull)
        shift, shrink = _above((bounds[todo] - centre) / np.sqrt(cavity))
        new_mean = centre + np.sqrt(cavity) * shift
        new_precision = np.minimum((1 / np.maximum(shrink, 1e-30) - 1) / cavity, _SHARPEST)
        new_pull = new_mean * new_precision + shift / np.sqrt(cavity)
        rate = 0.8 if sweep < 20 else 0.3
        precision[todo] += rate * (new_precision - old_precision)
        pull[todo] += rate * (new_pull - old_pull)
        gap = np.abs(new_mean - mean) / np.sqrt(variance) + np.abs(cavity * shrink / variance - 1)
        todo = todo[np.where(rows.any(axis=-1), gap, 0).max(axis=1) > 0.03]
        if not len(todo):
            break
    return precision, pull


def _tilts(weights: Floats, last: Ints, precision: Floats, pull: Floats) -> tuple[Floats, Floats, Floats]:
    """Integrate the variables out from the last, noting what the later constraints ask of each."""
    batch, _, d = weights.shape
    square, linear = np.zeros((batch, d, d)), np.zeros((batch, d))
    slopes, shifts, sds = np.zeros((batch, d, d)), np.zeros((batch, d)), np.ones((batch, d))
    for j in reversed(range(d)):
        own = 1 + np.maximum(square[:, j, j], 0)
        slopes[:, j, :j], shifts[:, j], sds[:, j] = -square[:, j, :j] / own[:, None], linear[:, j] / own, own**-0.5
        rows, ending = weights[..., : j + 1], last == j
        square = square + (rows.mT * (precision * ending)[:, None]) @ rows
        linear = linear + (rows.mT @ (pull * ending)[..., None])[..., 0]
        link, own = square[:, j, :j], 1 + np.maximum(square[:, j, j, None], 0)
        square, linear = square[:, :j, :j] - outer(link / np.sqrt(own)), linear[:, :j] - link * linear[:, j, None] / own
    return slopes, shifts, sds
