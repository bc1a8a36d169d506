"""The posterior of the edges for any kind of data, and the Bayes factor of each edge."""

from dataclasses import dataclass

import numpy as np
from scipy.special import log_ndtr

from workbench.stats.arrays import Floats, Ints, outer, unit_diagonal
from workbench.stats.estimate import Estimate
from workbench.stats.gibbs import sampled_moments
from workbench.stats.posterior import Prior, closed_form

# Effective degrees of freedom below which the closed form's SDs are more than 2% too wide.
SAMPLER_BELOW = 60


@dataclass(frozen=True)
class EdgePosterior:
    """A normal posterior of the edges' Fisher z."""

    estimate: Estimate
    prior: Prior
    mean: Floats  # (p, p)
    sd: Floats  # (p, p)
    sampled: bool

    def of_edges(self, first: Ints, second: Ints) -> tuple[Floats, Floats]:
        """The mean and covariance of the edges ``first[e]``--``second[e]``."""
        correlation = unit_diagonal(self.estimate.edge_covariance(first, second))
        return self.mean[first, second], correlation * outer(self.sd[first, second])

    def log_bayes_factor(self, sign: int = 0) -> Floats:
        """Against zero, for each edge: of any value or, with a sign of 1 or -1, of values on that side."""
        score = self.mean / self.sd
        two_sided = score**2 / 2 + np.log(self.sd / np.sqrt(self.prior.z_variance))
        return two_sided + np.log(2) + log_ndtr(sign * score) if sign else two_sided


def edge_posterior(estimate: Estimate, prior_sd: float, seed: int | None) -> EdgePosterior:
    """With a seed, small samples go to the sampler. Folds and resamples pass None, for the closed form."""
    estimate.precision  # noqa: B018  (refuses a singular matrix)
    prior = Prior(prior_sd, estimate.p)
    mean, variance, freedom = closed_form(estimate.correlation, estimate.n, prior)
    sampled = False
    if seed is not None and freedom < SAMPLER_BELOW:
        mean, variance = sampled_moments(estimate.correlation, estimate.n, prior, seed)
        sampled = True
    return EdgePosterior(estimate, prior, *widen(mean, variance, estimate.edge_variance, prior), sampled)


def widen(mean: Floats, variance: Floats | float, inflation: Floats, prior: Prior) -> tuple[Floats, Floats]:
    """The mean and SD of a normal-theory posterior, for edges whose sampling variance is ``inflation`` times that."""
    widened = variance * inflation
    # Widened past the prior, a posterior would thin out at zero and turn ignorance into evidence for an edge.
    # From there on it moves toward the prior instead, as a normal likelihood's posterior does.
    shrinkage = np.minimum(np.maximum(variance, prior.z_variance) / widened, 1)
    return mean * shrinkage, np.sqrt(widened * shrinkage)
