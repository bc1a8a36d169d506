"""Testing hypotheses against each other, and the result."""

import json
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
import xarray as xr
from scipy.special import ndtri

from workbench.errors import WorkbenchError
from workbench.hypotheses.evidence import Data, Evidence, check_same
from workbench.hypotheses.hypothesis import Hypothesis
from workbench.hypotheses.language import Hypotheses, parse_hypotheses
from workbench.hypotheses.rivals import Rivals
from workbench.hypotheses.sensitivity import Sensitivity, gather
from workbench.hypotheses.verdict import Verdict, factor_text, verdict
from workbench.jobs import one_thread
from workbench.networks.arguments import check_flag
from workbench.networks.bayes import check_prior_sd
from workbench.networks.edge_sensitivity import check_prior_sds
from workbench.results.report import Report
from workbench.results.result import Result, stamp
from workbench.samples.overlap import how_overlapping
from workbench.stats.arrays import Floats
from workbench.stats.posterior import Prior
from workbench.stats.probability import CAUTION, REPLICATES, log_sum
from workbench.validate import DEFAULT_SEED, check_choice, check_seed

if TYPE_CHECKING:
    from workbench.plots.figure import Figure

_NOTABLE_ERROR = 0.03
_VAGUE = 0.8  # of the prior's SD


class Confirmation(Result, kind="confirmation"):
    """The evidence for each hypothesis of a set.

    ``ds`` has, by ``hypothesis``: ``log_bf`` (natural log, against the unconstrained model) and its numerical error
    ``log_bf_error``; ``log_fit`` and ``log_complexity``, whose difference it is; ``log_order_fit`` (the part of the
    fit that is due to inequalities); ``log_prior``, ``log_probability`` and ``probability``. ``nested`` is true where
    ``hypothesis`` is a special case of ``other``. By ``edge`` it has ``partial``, ``z_se``, and the 95%
    interval ``lower`` to ``upper``.
    """

    def __init__(self, ds: xr.Dataset, sample: Data | None = None) -> None:
        super().__init__(ds)
        self.sample = sample

    @property
    def names(self) -> list[str]:
        return self.ds["hypothesis"].values.tolist()

    @property
    def hypotheses(self) -> list[Hypothesis]:
        """Those that were stated, without the automatic rivals."""
        groups = json.loads(self.ds.attrs.get("groups", "null"))
        return parse_hypotheses(json.loads(self.ds.attrs["hypotheses"]), groups=groups)

    @property
    def verdict(self) -> Verdict:
        """``.supported`` is the name of the hypothesis that wins decisively, or None; ``.text`` says it in words."""
        return verdict(self.ds)

    def bf(self, a: str, b: str, log: bool = False) -> float:
        """The Bayes factor of hypothesis ``a`` against ``b``, or its natural log.

        Beyond the range of a float (about 1e±308) it stays at that limit; the log is always exact.
        """
        difference = float(self._log_bf(a) - self._log_bf(b))
        return difference if check_flag("log", log) else float(_bounded_exp(difference))

    def bf_matrix(self, log: bool = False) -> pd.DataFrame:
        """The Bayes factor of each row's hypothesis against each column's."""
        logs = np.subtract.outer(*[self.ds["log_bf"].values] * 2)
        return pd.DataFrame(logs if check_flag("log", log) else _bounded_exp(logs), self.names, self.names)

    def _log_bf(self, name: str) -> float:
        if str(name) == "null":
            name = self.ds.attrs["null_name"] or name
        check_choice("hypothesis", name, self.names)
        return self.ds["log_bf"].values[self.names.index(name)]

    def sensitivity(self, prior_sds: Sequence[float] | None = None, sample: Data | None = None) -> Sensitivity:
        """The Bayes factors across prior SDs, and whether the verdict holds.

        Examples
        --------
        >>> wb.confirm(wb.datasets.bfi(), "A5--E4 > A3--E3 > 0").sensitivity().holds
        True
        """
        data = self.sample if sample is None else sample
        if data is None:
            raise WorkbenchError("A saved confirmation holds no rows. Pass the data it was run on as sample=.")
        evidence, rivals, attrs = check_same(Evidence(data), self.ds.attrs), self._rivals(), self.ds.attrs
        runs = {
            sd: weigh(rivals, evidence, sd, self.ds["log_prior"].values, int(attrs["seed"]))[0]
            for sd in check_prior_sds(prior_sds, float(attrs["prior_sd"]))
        }
        return gather(self.ds, runs, self.verdict.best)

    def _rivals(self) -> Rivals:
        return Rivals(self.hypotheses, json.loads(self.ds.attrs["null"]))

    def to_frame(self) -> pd.DataFrame:
        """One row for each hypothesis."""
        columns = ["text", "log_fit", "log_complexity", "log_bf", "log_bf_error", "probability"]
        table = pd.DataFrame({name: self.ds[name].values for name in ["hypothesis", *columns]})
        table.insert(len(columns), "prior_probability", np.exp(self.ds["log_prior"].values))
        return table

    def plot(self) -> "Figure":
        """The hypotheses' posterior probabilities, beside the edges that they name."""
        from workbench.plots.confirmation import plot_confirmation

        return plot_confirmation(self.ds)

    def summary(self) -> Report:
        ds, attrs, outcome = self.ds, self.ds.attrs, self.verdict
        logs = {"fit": "log_fit", "complexity": "log_complexity", "Bayes factor": "log_bf"}
        table = pd.DataFrame({title: map(factor_text, ds[name].values) for title, name in logs.items()}, self.names)
        table["error"] = [f"{error:.1%}" for error in ds["log_bf_error"].values]
        table["prior"] = [f"{value:.3f}" for value in np.exp(ds["log_prior"].values)]
        table["posterior"] = [f"{value:.3f}" for value in ds["probability"].values]
        parts: list[str | pd.DataFrame] = [
            outcome.text,
            *outcome.cautions,
            *(f"{name}: {text}" for name, text in zip(self.names, ds["text"].values, strict=True)),
            "Each against no constraints (Bayes factor = fit / complexity), with its numerical error, "
            "and its probability before and after the data:",
            table,
            "Bayes factors, row against column:",
            self.bf_matrix(log=True).map(factor_text),
            f"Prior SD {attrs['prior_sd']:g}. {attrs['data']}.",
        ]
        groups = json.loads(attrs.get("groups", "{}"))
        sizes = ", ".join(f"{name} (n = {n:,})" for name, n in groups.items()) or f"n = {attrs['n']:,}"
        return Report(f"Confirmation, {sizes}", parts, self.notes)


def _bounded_exp(logs: Any) -> Any:
    return np.exp(np.clip(logs, -708, 709))


def confirm(
    sample: Data,
    hypotheses: Hypotheses,
    prior_sd: float = 0.25,
    prior_probabilities: Any = None,
    null: bool = True,
    seed: int = DEFAULT_SEED,
) -> Confirmation:
    """Weigh hypotheses about edges against each other, the null and the complement, with Bayes factors.

    From Rodriguez, Williams, Rast & Mulder, "On Formalizing Theoretical Expectations". The sample must be one
    that played no part in forming the hypotheses.

    Parameters
    ----------
    sample : Sample, DataFrame, or a mapping of independent groups
        With groups, an edge is written ``women.A5--E4``.
    hypotheses : str, list or dict
        Such as ``"A5--E4 > A3--E3 > 0"``; see ``wb.parse_hypotheses``.
    prior_sd : float
        How large the partial correlations are expected to be. It matters to equalities, and hardly to orders.
    prior_probabilities : list, dict or Confirmation, optional
        One for each hypothesis, the null and the complement included; equal by default. An earlier confirmation
        of the same hypotheses on other people carries its evidence on.
    null : bool
        Add the rival that every named edge is 0 (across groups, that it does not differ), unless it is listed.

    Examples
    --------
    >>> exploration, sealed = wb.split(wb.datasets.bfi(), seed=1)
    >>> result = wb.confirm(sealed, "A5--E4 > A3--E3 > 0")
    >>> result.names
    ['H1', 'null', 'complement']
    >>> result.bf("H1", "null") > 100
    True
    """
    prior_sd, seed, evidence = check_prior_sd(prior_sd), check_seed(seed), Evidence(sample)
    rivals = Rivals(parse_hypotheses(hypotheses, evidence.nodes, evidence.groups), null)
    attrs = evidence.attrs | {"fingerprints": [each.fingerprint for each in evidence.samples.values()]}
    if isinstance(prior_probabilities, Confirmation):
        log_prior = _carried(prior_probabilities, rivals, evidence, attrs)
    else:
        log_prior = rivals.log_priors(prior_probabilities)
    variables, attrs["weakest"] = weigh(rivals, evidence, prior_sd, log_prior, seed)
    attrs["notes"].extend(_notes(variables, rivals, Prior(prior_sd, len(evidence.nodes))))
    settings = {"prior_sd": prior_sd, "null": bool(null), "null_name": rivals.null_name, "seed": seed}
    attrs = stamp(hypotheses={h.name: h.text for h in rivals.stated}, **settings, **attrs)
    coords = {**rivals.coords, "other": rivals.names, "edge": rivals.edge_names}
    return Confirmation(xr.Dataset(variables, coords, attrs), sample)


def weigh(
    rivals: Rivals, evidence: Evidence, prior_sd: float, log_prior: Floats, seed: int
) -> tuple[dict[str, Any], dict[str, tuple[str, float]]]:
    """A confirmation's variables, and the weakest part of each hypothesis."""
    with one_thread():
        mean, covariance, noise = posterior = evidence.posterior(rivals.edges, prior_sd, seed)
        fit = rivals.under_posterior(mean, covariance, seed)
        if noise.any():
            rng = np.random.default_rng(seed)
            again = [rivals.under_posterior(*posterior.resampled(rng), seed).log_total for _ in range(REPLICATES)]
            fit = fit._replace(error=np.hypot(fit.error, CAUTION * np.std(again, axis=0, ddof=1)))
        complexity = rivals.under_prior(prior_sd, len(evidence.nodes), seed)
    log_bf = fit.log_total - complexity.log_total
    log_probability = log_prior + log_bf - log_sum(log_prior + log_bf)
    numbers = {
        "log_bf": log_bf,
        "log_bf_error": np.hypot(fit.error, complexity.error),
        "log_fit": fit.log_total,
        "log_complexity": complexity.log_total,
        "log_order_fit": fit.log_order,
        "log_prior": log_prior,
        "log_probability": log_probability,
        "probability": np.exp(log_probability),
    }
    z, z_se = mean[rivals.mentioned], np.sqrt(covariance.diagonal()[rivals.mentioned])
    lower, partial, upper = np.tanh(z + ndtri([[0.025], [0.5], [0.975]]) * z_se)
    edges = {"partial": partial, "z_se": z_se, "lower": lower, "upper": upper}
    variables = {
        **{name: ("hypothesis", values) for name, values in numbers.items()},
        "nested": (("hypothesis", "other"), rivals.nested),
        **{name: ("edge", values) for name, values in edges.items()},
    }
    return variables, rivals.weakest_parts(mean, covariance)


def _notes(variables: dict[str, Any], rivals: Rivals, prior: Prior) -> Iterator[str]:
    if rivals.scale != "z":
        yield "The set has a sum or a multiple, so it is evaluated on partial correlations, not on Fisher z."
    if (error := variables["log_bf_error"][1].max()) > _NOTABLE_ERROR:
        yield f"The numerical error reaches {error:.0%}. Many groups of edges, and very few rows, raise it."
    if variables["z_se"][1].max() > _VAGUE * np.sqrt(prior.z_variance):
        yield (
            "The posterior of an edge is hardly narrower than the prior, so the Bayes factors say more about the "
            "prior than about these people. Use more rows, fewer items or a larger prior_sd."
        )


def _carried(earlier: Confirmation, rivals: Rivals, evidence: Evidence, attrs: dict[str, Any]) -> Floats:
    """The earlier posterior, matched by what each hypothesis says. Adds the earlier samples to ``attrs``."""
    before = earlier._rivals().hypotheses
    if set(before) != set(rivals.hypotheses):
        raise WorkbenchError(
            "Evidence can be carried on only for the same set of hypotheses, and the earlier confirmation "
            f"tested {'; '.join(map(str, before))}. Pass hypotheses=earlier.hypotheses, and the same null=."
        )
    seen = json.loads(earlier.ds.attrs["fingerprints"])
    known = [] if earlier.sample is None else Evidence(earlier.sample).samples.values()
    shared = any(how_overlapping(a, b) for a in known for b in evidence.samples.values())
    if shared or set(seen) & set(attrs["fingerprints"]):
        raise WorkbenchError(
            "The earlier confirmation already counts some or all of these people. Carry evidence on to new ones."
        )
    attrs["fingerprints"] += seen
    attrs["notes"] += ["The prior probabilities are the posterior ones of an earlier confirmation."]
    attrs["notes"] += [f"Earlier: {note}" for note in earlier.notes if "post hoc" in note.casefold()]
    order = [*map(before.index, rivals.hypotheses), len(before)][: len(rivals.names)]
    return earlier.ds["log_probability"].values[order]
