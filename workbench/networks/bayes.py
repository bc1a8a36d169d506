"""Bayes-factor tests of every edge."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import NDArray
from scipy.special import softmax

from workbench.networks.method import Fit, Method, check_testable, count_edges, interval_details
from workbench.stats.arrays import Floats
from workbench.stats.edge_posterior import EdgePosterior, edge_posterior
from workbench.stats.estimate import Estimate
from workbench.validate import check_choice, check_number, so_many_are

ALTERNATIVES = ("two-sided", "greater", "less", "exhaustive")


def check_prior_sd(prior_sd: object) -> float:
    # Past 0.7, delta falls below 1 and the prior piles up at -1 and 1.
    return check_number("prior_sd", prior_sd, 0.01, 0.7, closed=True)


@dataclass(frozen=True)
class Bayes(Method):
    """Test every edge with a Bayes factor, which can also support its absence.

    From Rodriguez, Williams, Rast & Mulder, "On Formalizing Theoretical Expectations". Each edge is
    present, absent, undecided or contrary (clearly of the sign that a one-sided test rules out).

    Parameters
    ----------
    prior_sd : float
        How large the partial correlations are expected to be, from 0.01 to 0.7.
    alternative : {"two-sided", "greater", "less", "exhaustive"}
        What zero is compared with. ``"exhaustive"`` weighs zero, positive and negative equally.
    threshold : float
        The Bayes factor (for ``"exhaustive"``, the posterior odds) that decides an edge.

    Examples
    --------
    >>> wb.Bayes(alternative="greater")
    Bayes(prior_sd=0.25, alternative='greater', threshold=3.0)
    """

    prior_sd: float = 0.25
    alternative: str = "two-sided"
    threshold: float = 3.0

    def __post_init__(self) -> None:
        self._set("prior_sd", check_prior_sd(self.prior_sd))
        self._set("threshold", check_number("threshold", self.threshold, 1, closed=True))
        check_choice("alternative", self.alternative, ALTERNATIVES)

    def fit(self, estimate: Estimate, seed: int | None = None) -> Fit:
        check_testable(estimate, "Bayes factors")
        return _BayesFit(edge_posterior(estimate, self.prior_sd, seed), self)

    def describe(self, network: xr.Dataset) -> list[str]:
        p = network.sizes["node"]
        absent, contrary = count_edges(network["absent"]), count_edges(network["contrary"])
        undecided = count_edges(network["undecided"])
        measure = "posterior odds" if self.alternative == "exhaustive" else "a Bayes factor"
        lines = [
            f"Of {p * (p - 1) // 2:,} pairs, {so_many_are(count_edges(network['present']))} present, "
            f"{absent:,} absent and {undecided:,} undecided. "
            f"Present and absent each need {measure} above {self.threshold:g}."
        ]
        if contrary:
            sign = "negative" if self.alternative == "greater" else "positive"
            lines.append(f"The other {so_many_are(contrary)} contrary: clearly {sign}, so neither drawn nor absent.")
        return lines


class _BayesFit(Fit):
    def __init__(self, posterior: EdgePosterior, method: Bayes) -> None:
        self._posterior = posterior
        self._edges = ~np.eye(posterior.estimate.p, dtype=bool)
        self._sign = {"greater": 1, "less": -1}.get(method.alternative, 0)
        self._log_bf, self._bar = posterior.log_bayes_factor(self._sign), np.log(method.threshold)
        self._probabilities: dict[str, Floats] = {}
        present, self._for_zero = self._log_bf > self._bar, self._log_bf < -self._bar
        if method.alternative == "exhaustive":
            zero, up, down = softmax([0 * self._log_bf, *map(posterior.log_bayes_factor, (1, -1))], axis=0)
            self._probabilities = {"probability_zero": zero, "probability_positive": up, "probability_negative": down}
            needed = method.threshold / (method.threshold + 1)
            present, self._for_zero = np.maximum(up, down) > needed, zero > needed
        super().__init__(posterior.estimate, present & self._edges)

    @cached_property
    def partial(self) -> Floats:
        return np.tanh(self._posterior.mean)

    @cached_property
    def weight(self) -> Floats:
        return np.where(self.present, self.partial, 0)

    def edge_details(self) -> dict[str, NDArray[Any]]:
        evidence = {"log_bf": self._log_bf, **self._probabilities}
        others = self._edges & ~self.present
        contrary = others & bool(self._sign) & (self._posterior.log_bayes_factor(-self._sign) > self._bar)
        return {
            **interval_details(self._posterior.mean, self._posterior.sd),
            **{name: np.where(self._edges, values, 0) for name, values in evidence.items()},
            "absent": others & ~contrary & self._for_zero,
            "contrary": contrary,
            "undecided": others & ~contrary & ~self._for_zero,
        }

    def attrs(self) -> dict[str, Any]:
        return {"posterior": "Gibbs sampler" if self._posterior.sampled else "closed form"}
