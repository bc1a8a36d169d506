"""A set of hypotheses with its null and its complement, and each one's share of a normal distribution."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import xarray as xr
from scipy.special import ndtr

from workbench.errors import WorkbenchError
from workbench.hypotheses.hypothesis import Hypothesis
from workbench.hypotheses.terms import Chain, Term
from workbench.networks.arguments import check_flag
from workbench.networks.bayes import check_prior_sd
from workbench.stats.arrays import Bools, Floats, outer
from workbench.stats.complement import Complement
from workbench.stats.posterior import Prior
from workbench.stats.probability import log_probability, log_sum, rough_log_probabilities
from workbench.validate import DEFAULT_SEED, check_number, listing, unknown

_LARGEST_ERROR = 0.3  # past this, the estimate of the error is itself not to be trusted


class Shares(NamedTuple):
    """By hypothesis, under the prior (complexity) or the posterior (fit)."""

    log_total: Floats  # the equalities' density times the inequalities' probability
    log_order: Floats  # that probability alone
    error: Floats


class Rivals:
    """The hypotheses that are weighed against each other. Making one refuses what ``confirm`` would, without data."""

    def __init__(self, hypotheses: Sequence[Hypothesis], null: bool = True) -> None:
        null = check_flag("null", null)
        self.stated = list(hypotheses)
        constrained = {edge for h in hypotheses for edge in h.constrained}
        spelt = [edge for edge in dict.fromkeys(edge for h in hypotheses for edge in h.edges) if edge in constrained]
        self.edges = sorted(spelt, key=lambda edge: edge.key)
        self.mentioned = [self.edges.index(edge) for edge in spelt]  # their order of first mention
        self.edge_names = [str(edge) for edge in spelt]
        nothing = self._null()
        self.null_name = next((h.name for h in hypotheses if h == nothing), "null" if null else "")
        self.hypotheses = [*hypotheses, nothing] if null and nothing not in hypotheses else list(hypotheses)
        for hypothesis in hypotheses:
            if null and hypothesis.name.casefold() == "null" and hypothesis != nothing:
                raise WorkbenchError(
                    f"The name {hypothesis.name!r} is kept for {nothing.text}. Choose another, or pass null=False."
                )
        regions = [hypothesis.region(self.edges) for hypothesis in self.hypotheses]
        on_z = [z for region in regions if (z := region.on_z_scale())]
        self.scale = "z" if len(on_z) == len(regions) else "partial"
        self._regions = on_z if self.scale == "z" else regions
        within = np.array([[a is not b and a.within(b) for b in regions] for a in regions])
        self._covering = [i for i, region in enumerate(regions) if not len(region.equal) and not within[i].any()]
        complement = Complement([self._regions[i].greater for i in self._covering])
        self._complement = None if complement.is_empty else complement
        self.names = [hypothesis.name for hypothesis in self.hypotheses] + ["complement"] * (not complement.is_empty)
        # nested[i, j]: i is a special case of j, with a bounded Bayes factor against it.
        self.nested: Bools = np.pad(within, (0, len(self.names) - len(within)))

    def _null(self) -> Hypothesis:
        """Every named edge is 0; but an edge that is compared across groups does not differ between them."""
        compared: set[tuple[str, str]] = set()
        for hypothesis in self.stated:
            region = hypothesis.region(self.edges)
            for row in np.vstack([region.equal, region.greater])[:, :-1]:
                pairs = [self.edges[column].key[:2] for column in np.flatnonzero(row)]
                compared.update(pair for pair in pairs if pairs.count(pair) > 1)
        null = self._equalities(compared)
        # "Equal and positive" is half of "no difference", so it could never be told from that on pure noise.
        if compared and any(h != null and h.region(self.edges).within(null.region(self.edges)) for h in self.stated):
            return self._equalities(set())
        return null

    def _equalities(self, compared: set[tuple[str, str]]) -> Hypothesis:
        sets: dict[tuple[str, str] | None, list[Term]] = {}
        for edge in (self.edges[i] for i in self.mentioned):
            sets.setdefault(edge.key[:2] if edge.key[:2] in compared else None, []).append(Term(((edge, 1.0),)))
        tiers = [
            tuple((term,) for term in terms) if pair else (tuple(terms), (Term(),)) for pair, terms in sets.items()
        ]
        return Hypothesis("null", [Chain(chain, ("=",) * (len(chain) - 1)) for chain in tiers])

    @cached_property
    def coords(self) -> dict[str, Any]:
        """The coordinates of a result's ``hypothesis`` dimension."""
        count = len(self.names)
        return {
            "hypothesis": self.names,
            "text": ("hypothesis", [*(h.text for h in self.hypotheses), "none of the above"][:count]),
            "sentence": ("hypothesis", [*(h.sentence for h in self.hypotheses), "None of the others holds."][:count]),
        }

    def log_priors(self, given: Any) -> Floats:
        """Normalised, from None (all equal), a number for each name, or numbers in the order of ``names``."""
        if given is None:
            return np.full(len(self.names), -np.log(len(self.names)))
        if isinstance(given, xr.DataArray):
            given = given.to_series()
        if isinstance(given, Mapping | pd.Series):
            by_name = {self.null_name or "null" if key == "null" else key: value for key, value in given.items()}
            for name in by_name:
                if name not in self.names:
                    raise unknown("hypothesis", name, self.names)
            given = [by_name[name] for name in self.names if name in by_name]
        if (
            not pd.api.types.is_list_like(given)
            or isinstance(given, set)
            or len(given := list(given)) != len(self.names)
        ):
            raise WorkbenchError(
                f"prior_probabilities needs one number for each of {listing(self.names, most=40)}, as a list in that "
                "order or by name; or an earlier confirmation, to carry its evidence on."
            )
        logs = np.log([check_number("Each prior probability", value, 0) for value in given])
        return logs - log_sum(logs)

    def under_prior(self, prior_sd: float, p: int = 2, seed: int = DEFAULT_SEED) -> Shares:
        prior, k = Prior(check_prior_sd(prior_sd), p), len(self.edges)
        variance = prior.z_variance if self.scale == "z" else prior.partial_sd**2
        return self._shares(np.zeros(k), variance * np.eye(k), np.random.default_rng([seed, 0]))

    def under_posterior(self, mean: Floats, covariance: Floats, seed: int) -> Shares:
        """From the normal posterior of the edges' Fisher z."""
        return self._shares(*self._on_scale(mean, covariance), np.random.default_rng([seed, 1]))

    def weakest_parts(self, mean: Floats, covariance: Floats) -> dict[str, tuple[str, float]]:
        """For each hypothesis with several inequalities: the least probable of them, and its posterior probability."""
        parts, posterior = {}, self._on_scale(mean, covariance)
        for hypothesis, region in zip(self.hypotheses, self._regions, strict=True):
            if len(region.greater) > 1:
                _, centre, spread = region.given_equalities(*posterior)
                weights, bounds = region.greater[:, :-1], region.greater[:, -1]
                chances = ndtr((weights @ centre - bounds) / np.sqrt(np.vecdot(weights @ spread, weights)))
                row = hypothesis.region(self.edges).greater[chances.argmin()]
                parts[hypothesis.name] = str(Chain.of_row(self.edges, row)), float(chances.min())
        return parts

    def rough_log_fits(self, means: Floats, covariances: Floats, rng: np.random.Generator) -> Floats:
        """(batch, hypothesis), for simulations."""
        means, covariances = self._on_scale(means, covariances)
        fits: list[Floats] = []
        for region in self._regions:
            log_density, centres, spreads = region.given_equalities(means, covariances)
            fits.append(log_density + rough_log_probabilities(region.greater, centres, spreads, rng))
        if self._complement:
            covered = np.array(fits)[self._covering]
            fits.append(self._complement.rough_log_probabilities(covered, means, covariances, rng))
        return np.stack(fits, axis=-1)

    def true_of(self, partials: Floats, slack: float) -> Bools:
        """(batch, hypothesis): which hold for these partial correlations. An equality may be off by ``slack``."""
        regions = [hypothesis.region(self.edges) for hypothesis in self.hypotheses]
        neither = ~np.any([region.holds(partials, 0) for region in regions], axis=0)
        return np.stack([*(region.holds(partials, slack) for region in regions), neither][: len(self.names)], axis=-1)

    def _on_scale(self, mean: Floats, covariance: Floats) -> tuple[Floats, Floats]:
        if self.scale == "z":
            return mean, covariance
        return np.tanh(mean), covariance * outer(1 - np.tanh(mean) ** 2)

    def _shares(self, mean: Floats, covariance: Floats, rng: np.random.Generator) -> Shares:
        densities, orders = np.zeros(len(self.names)), []
        for index, region in enumerate(self._regions):
            densities[index], centre, spread = region.given_equalities(mean, covariance)
            orders.append(log_probability(region.greater, centre, spread, rng))
        if self._complement:
            orders.append(self._complement.log_probability([orders[i] for i in self._covering], mean, covariance, rng))
        log_order, error = np.transpose(orders)
        if error.max() > _LARGEST_ERROR:
            raise WorkbenchError(
                f"The probability of {self.names[error.argmax()]} could not be computed reliably. "
                "Use fewer or smaller groups of edges."
            )
        return Shares(densities + log_order, log_order, error)
