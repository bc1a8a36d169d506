"""Which hypothesis the data favour, against which rival, and how to say so."""

import json
import math
from dataclasses import dataclass

import numpy as np
import xarray as xr

from workbench.stats.arrays import Bools, Floats, Ints

DECISIVE = 3
_DECISIVE_IF_NESTED = 1.01 * DECISIVE  # a bound of exactly 3 is common, and numerical error must not cross it
_STRENGTHS = ((100, "extreme"), (30, "very strong"), (10, "strong"), (DECISIVE, "moderate"))  # Lee & Wagenmakers
_POOR_FIT = 0.05
_IN_DOUBT = 0.9


def against_rivals(log_posterior: Floats, nested: Bools) -> tuple[Ints, Floats]:
    """For each hypothesis (last axis): its strongest rival that is not nested with it, and its log odds on that."""
    related = nested | nested.T | np.eye(len(nested), dtype=bool)
    rivals = np.where(related, -np.inf, log_posterior[..., None, :])
    return rivals.argmax(axis=-1), log_posterior - rivals.max(axis=-1)


def leader(log_posterior: Floats, nested: Bools) -> Ints:
    """The most probable hypothesis; or, if it is nested in others that it does not beat decisively, the broadest."""
    top = log_posterior.argmax(axis=-1)
    lead = log_posterior.max(axis=-1, keepdims=True) - log_posterior
    unbeaten = nested[top] & (lead < math.log(_DECISIVE_IF_NESTED))
    return np.where(unbeaten.any(axis=-1), (unbeaten * nested.sum(axis=0)).argmax(axis=-1), top)


def supported(log_posterior: Floats, nested: Bools) -> Ints:
    """The index of the leader if it beats its strongest rival decisively, and otherwise -1."""
    best = leader(log_posterior, nested)
    log_odds = np.take_along_axis(against_rivals(log_posterior, nested)[1], best[..., None], axis=-1)[..., 0]
    return np.where(log_odds > math.log(DECISIVE), best, -1)


def called(name: str) -> str:
    return f"the {name}" if name in ("null", "complement") else name


def factor_text(log: float) -> str:
    """A number from its log, to about three figures, however large or small."""
    if -4.6 < log < 13.8:
        value = math.exp(log)
        return f"{value:,.0f}" if value >= 99.95 else f"{value:#.3g}"
    exponent = math.floor(log / math.log(10) + math.log10(10 / 9.95))
    return f"{math.exp(log - exponent * math.log(10)):.1f}e{exponent:+03d}"


@dataclass(frozen=True)
class Verdict:
    """``best`` is the hypothesis that leads, and ``rival`` the strongest that is not nested with it."""

    best: str
    rival: str
    log_bf: float  # of the best against the rival
    decisive: bool  # the odds between the two are above 3
    text: str
    cautions: tuple[str, ...]

    @property
    def supported(self) -> str | None:
        return self.best if self.decisive else None

    def __str__(self) -> str:
        return " ".join([self.text, *self.cautions])


def verdict(ds: xr.Dataset) -> Verdict:
    names, nested = ds["hypothesis"].values.tolist(), ds["nested"].values
    log_bf, log_posterior = ds["log_bf"].values, ds["log_probability"].values
    rivals, log_odds = against_rivals(log_posterior, nested)
    best, top = int(leader(log_posterior, nested)), int(log_posterior.argmax())
    rival, decisive = int(rivals[best]), bool(supported(log_posterior, nested) >= 0)
    words = [called(name) for name in names]
    factor = float(log_bf[best] - log_bf[rival])
    comparison = (
        f"The data are {factor_text(factor)} times as likely under {words[best]} as under its strongest rival, "
        f"{words[rival]}."
    )
    if np.ptp(ds["log_prior"].values) > 1e-9:
        comparison += f" With the prior probabilities, the odds are {factor_text(log_odds[best])} to 1."
    if decisive:
        strength = next(word for bar, word in _STRENGTHS if log_odds[best] > math.log(bar))
        claim = {
            "complement": "that none of the hypotheses holds",
            "null": f"for the null ({ds['sentence'].values[best][:-1]})",
        }.get(names[best], f"for {names[best]}")
        text = f"There is {strength} evidence {claim}. {comparison}"
    else:
        text = f"The data do not decide between {words[best]} and {words[rival]}. {comparison}"
        text += f" A verdict needs more than {DECISIVE}."
        for wider in np.flatnonzero(nested[best] & (log_odds > math.log(DECISIVE)))[:1]:
            text += (
                f" They do support the broader {words[wider]}, by {factor_text(log_odds[wider])} to 1 "
                f"against {words[rivals[wider]]}."
            )
    if top != best:
        text += (
            f" The narrower {words[top]} is {factor_text(log_posterior[top] - log_posterior[best])} times as "
            f"probable as {words[best]}, which is too little to establish what that adds."
        )
    doubt = _part_in_doubt(ds, names[best]) if decisive else []
    cautions = [*_poor_support(ds, best, words), *doubt, *_nesting(ds, best, words)]
    return Verdict(names[best], names[rival], factor, decisive, text, tuple(cautions))


def _part_in_doubt(ds: xr.Dataset, name: str) -> list[str]:
    """A pattern can beat every rival while one of its edges is nil."""
    part, chance = json.loads(ds.attrs.get("weakest", "{}")).get(name, ("", 1))
    if chance >= _IN_DOUBT:
        return []
    return [
        f"That is evidence for {name} as a whole, not for each part of it. The weakest part is {part}, "
        f"with a probability of {factor_text(math.log(max(chance, 1e-300)))}."
    ]


def _poor_support(ds: xr.Dataset, best: int, words: list[str]) -> list[str]:
    cautions = []
    log_bf, log_order = ds["log_bf"].values, ds["log_order_fit"].values
    if log_bf[best] < -0.01:
        cautions.append(
            f"Even {words[best]} is poorly supported: it predicts the data less well than no constraints at all "
            f"(Bayes factor {factor_text(log_bf[best])})."
        )
    elif log_order[best] < math.log(_POOR_FIT):
        cautions.append(
            f"Though it is the best of this set, {words[best]} is itself poorly supported: the probability that all "
            f"of its inequalities hold is only {factor_text(log_order[best])}. It may be close without being right."
        )
    return cautions


def _nesting(ds: xr.Dataset, best: int, words: list[str]) -> list[str]:
    cautions = []
    log_bf, complexity = ds["log_bf"].values, ds["log_complexity"].values
    pairs = sorted(np.argwhere(ds["nested"].values).tolist(), key=lambda pair: best not in pair)
    for inner, outer in pairs[:6]:
        cautions.append(
            f"Because {words[inner]} is nested in {words[outer]}, its Bayes factor against it, "
            f"{factor_text(log_bf[inner] - log_bf[outer])}, can never exceed "
            f"{factor_text(complexity[outer] - complexity[inner])}, however large the sample."
        )
    if pairs[6:]:
        cautions.append(f"Other pairs are nested too ({len(pairs) - 6} more); ds.nested lists them.")
    return cautions
