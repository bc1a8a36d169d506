"""The matrix-F prior on the precision matrix, and the posterior of the edges' Fisher z in closed form."""

from dataclasses import dataclass

import numpy as np
from scipy.special import zeta

from workbench.stats.arrays import Floats, partial_correlations

EPSILON = 0.01


@dataclass(frozen=True)
class Prior:
    """matrix-F(nu, delta, EPSILON * I) on the precision matrix of ``p`` standardised items."""

    prior_sd: float
    p: int

    @property
    def delta(self) -> float:
        return 1 / self.prior_sd**2 - 1

    @property
    def nu(self) -> int:
        return max(100, self.p + 1)

    @property
    def z_variance(self) -> float:
        """Of an edge's Fisher z, which is taken as normal, with mean 0 and uncorrelated with the others."""
        return float(zeta(2, self.delta / 2)) / 2 + 1 / (self.nu - 2)

    @property
    def partial_sd(self) -> float:
        """The real prior SD of a partial correlation: a finite nu makes it wider than ``prior_sd``."""
        points, weights = np.polynomial.hermite_e.hermegauss(80)
        return float(np.sqrt(np.average(np.tanh(points * np.sqrt(self.z_variance)) ** 2, weights=weights)))

    def gibbs_freedom(self, n: float) -> tuple[float, float]:
        """The Wishart degrees of freedom of the precision matrix, and of its scale, each given the other."""
        return self.nu + n - 1, self.nu + self.delta + self.p - 1


def posterior_centre(correlation: Floats, n: float, prior: Prior) -> tuple[Floats, Floats, Floats]:
    """Eigenvalues of the sums of squares, those of the posterior's centre, and their shared eigenvectors."""
    values, vectors = np.linalg.eigh(correlation)
    s = (n - 1) * values
    a, b = prior.gibbs_freedom(n)
    # The positive root of s t² - linear t - a ε = 0, in a form that does not cancel for either sign.
    linear = a - b - s * EPSILON
    larger = np.abs(linear) + np.sqrt(linear**2 + 4 * s * a * EPSILON)
    return s, np.where(linear > 0, larger / (2 * s), 2 * a * EPSILON / larger), vectors


def closed_form(correlation: Floats, n: float, prior: Prior) -> tuple[Floats, Floats, Floats]:
    """Each edge's posterior mean and variance of z under normal theory, and the effective degrees of freedom.

    ``correlation`` may have leading dimensions, which the results keep.
    """
    _, t, vectors = posterior_centre(correlation, n, prior)
    r = partial_correlations((vectors * t[..., None, :]) @ vectors.mT)
    r = (r + r.mT) / 2
    a, b = prior.gibbs_freedom(n)
    freedom = a - b * ((t**3 / (EPSILON + t)).sum(-1) / (t**2).sum(-1)) ** 2
    m = freedom[..., None, None]
    return np.arctanh(r) + r / (2 * m), (1 + (4 - r**2) / (2 * m)) / m, freedom
