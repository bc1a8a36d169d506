"""What every analysis knows of the data: correlations, a sample size, and the edges' sampling error."""

from functools import cached_property

import numpy as np

from workbench.stats.arrays import Floats, Ints, invert, outer, partial_correlations, unit_diagonal
from workbench.stats.rows import Scale


class Estimate:
    """A correlation matrix from ``n`` normal rows. Subclasses estimate it, and its error, from real rows.

    Sampling error is given as K: the covariance of the edges' Fisher z, in units of the variance
    that one edge has under normal theory with ``n`` complete rows.
    """

    def __init__(self, correlation: Floats, n: float, scale: Scale) -> None:
        self.correlation = correlation
        self.n = n  # what the tests count: rows that answer a pair, less one for each covariate
        self.scale = scale

    @staticmethod
    def from_covariance(covariance: Floats, n: float) -> "Estimate":
        p = len(covariance)
        scale = Scale(np.zeros(p), np.sqrt(covariance.diagonal()), np.empty((0, p)))
        return Estimate(unit_diagonal(covariance), n, scale)

    @property
    def p(self) -> int:
        return len(self.correlation)

    @cached_property
    def precision(self) -> Floats:
        return invert(self.correlation)

    @cached_property
    def partial(self) -> Floats:
        return partial_correlations(self.precision)

    @cached_property
    def edge_variance(self) -> Floats:
        """K's diagonal for every edge, as a (p, p) matrix."""
        return np.ones((self.p, self.p))

    @property
    def z_variance(self) -> Floats:
        """The sampling variance of every edge's Fisher z."""
        return self.edge_variance / (self.n - self.p - 1)

    def edge_covariance(self, first: Ints, second: Ints) -> Floats:
        """K for the edges ``first[e]``--``second[e]``."""
        return normal_edge_covariance(self.partial, first, second)

    def correlation_variance(self) -> Floats:
        """The variance of each mean product of standard scores, which sets the ridge's shrinkage."""
        return (1 + self.correlation**2) / (self.n - 1)


def normal_edge_covariance(partial: Floats, first: Ints, second: Ints) -> Floats:
    """Pearson and Filon's K, for partial correlation matrices with any leading dimensions."""
    scaled = np.eye(partial.shape[-1]) - partial
    ik, il, jk, jl = (scaled[..., a[:, None], b] for a in (first, second) for b in (first, second))
    edge = scaled[..., first, second]
    ij, kl = edge[..., :, None], edge[..., None, :]
    covariance = (
        ik * jl
        + il * jk
        + ij * kl * (ik**2 + il**2 + jk**2 + jl**2) / 2
        - ij * (ik * il + jk * jl)
        - kl * (ik * jk + il * jl)
    )
    return covariance / outer(1 - edge**2)
