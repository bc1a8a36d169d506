"""A study's Methods paragraph."""

import platform
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import asdict
from itertools import dropwhile
from typing import Any

import numpy as np

from workbench.hypotheses.rivals import Rivals
from workbench.hypotheses.verdict import DECISIVE
from workbench.networks.method import Method
from workbench.results.result import stamp
from workbench.samples.columns import as_list
from workbench.samples.communities import community_notes
from workbench.samples.sample import Sample
from workbench.samples.storage import settings
from workbench.study.citations import SOURCES, cite
from workbench.study.log import LINK, LOOK
from workbench.study.parts import Part, members, same_people, size
from workbench.study.registration import Registration
from workbench.study.state import State
from workbench.study.wording import joined
from workbench.validate import counted

_ALTERNATIVES = {
    "two-sided": "two-sided Bayes factors",
    "greater": "one-sided Bayes factors (positive against zero)",
    "less": "one-sided Bayes factors (negative against zero)",
    "exhaustive": "the posterior odds of zero, positive and negative",
}
_CORRECTIONS = {None: "no", "bonferroni": "Bonferroni's", "holm": "Holm's", "fdr": "false-discovery-rate"}


def methods(state: State) -> str:
    sentences = [*_data(state), *_exploration(state), *_confirmation(state)]
    results = [*state.latest.present().values()]
    versions = dict.fromkeys(result.ds.attrs["made_with"] for result in results) or [stamp()["made_with"]]
    return " ".join([*sentences, f"We used Python {platform.python_version()} with {'; and '.join(versions)}."])


def _data(state: State) -> Iterator[str]:
    design = state.design
    if design.model is None:
        return
    model, options = design.model, settings(design.model)
    communities = f" in {len(model.communities)} communities ({', '.join(model.communities)})" * bool(model.communities)
    yield f"We analysed {counted(len(model.nodes), 'item')}{communities}."
    yield from map(_cited, community_notes(model.options.communities))
    if design.sample is not None:
        how = [f"seed {design.seed}"]
        how += [f"stratified by {joined(as_list(design.stratify))}"] * (design.stratify is not None)
        how += [f"keeping each {options['cluster']} whole"] * (options["cluster"] is not None)
        yield from _exclusions(design.sample, "The data")
        used = size(design.exploration) + size(design.confirmation)
        yield (
            f"We split {used:,} cases at random ({', '.join(how)}) into an exploration sample "
            f"({_n(design.exploration)}) and a confirmation sample ({_n(design.confirmation)})."
        )
        if unused := size(design.sample) - used:
            yield f"Neither has the {counted(unused, 'case')} that became usable only after the split."
    elif design.exploration is not None:
        yield f"The exploration sample had {_n(design.exploration)}."
        yield from _exclusions(design.exploration, "Its table")
    if len(state.splits) > 1:
        yield f"In all, {len(state.splits)} splits were tried."
    if state.opened is not None and (design.sample is None or not same_people(state.opened, design.confirmation)):
        separate = "A sample" if design.exploration is None else "A separate sample"
        yield f"{separate} ({_n(state.opened)}) was used for confirmation."
        yield from _exclusions(state.opened, "Its table")
    yield from _missing(state)
    yield estimation(options)


def _n(part: Part | None) -> str:
    groups = ", ".join(f"{name} {sample.n:,}" for name, sample in part.items()) if isinstance(part, dict) else ""
    return f"n = {size(part):,}" + f": {groups}" * bool(groups)


def _cited(note: str) -> str:
    return note.replace("Louvain method", f"Louvain method of {SOURCES['louvain'][0]}")


def _exclusions(part: Part, table: str) -> Iterator[str]:
    samples = [sample for sample in members(part) if sample.has_rows]
    lost = sum((Counter(sample.filtered) + Counter(sample.unusable) for sample in samples), Counter[str]())
    if lost:
        reasons = joined(f"{count:,} {reason}" for reason, count in lost.items())
        yield f"{table} held {counted(lost.total() + size(part), 'case')}, of which we excluded {reasons}."


def _missing(state: State) -> Iterator[str]:
    shares, model = {}, state.design.model
    for name, part in [("exploration", state.design.exploration), ("confirmation", state.opened)]:
        if samples := [sample for sample in members(part) if sample.has_rows]:
            shares[name] = sum(map(_gaps, samples)) / sum(sample.rows.values.size for sample in samples)
    if any(shares.values()) and model is not None:
        amounts = joined(f"{share:.2%} in the {name} sample" for name, share in shares.items())
        how = (
            f"the EM algorithm {cite('em')}"
            if model.options.correlation != "polychoric"
            else "all answers to each pair"
        )
        yield f"Of the answers, {amounts} were missing; incomplete cases were kept, using {how}."
    elif shares:
        yield f"The {joined(shares)} sample{'s' * (len(shares) > 1)} had no missing answers."


def _gaps(sample: Sample) -> int:
    return int(np.isnan(sample.rows.values).sum())


def estimation(options: dict[str, Any], *, past: bool = True) -> str:
    """How a sample's ``settings`` turn answers into partial correlations."""
    were = "were" if past else "are"
    text = f"Partial correlations {were} computed from "
    if "correlation" not in options:
        return f"{text}a correlation or covariance matrix, with normal-theory standard errors."
    kind = options["correlation"].capitalize().replace("Polychoric", "polychoric") + " correlations"
    text += kind + f" {cite('polychoric')}" * ("polychoric" in kind)
    if options["covariates"]:
        text += f", controlling for {joined(options['covariates'])}"
    robust = options["standard_errors"] == "robust"
    text += f", with {'robust (sandwich)' if robust else 'normal-theory'} standard errors"
    text += f" clustered by {options['cluster']}." if robust and options["cluster"] else "."
    if options["reverse"]:
        text += f" Answers to {joined(options['reverse'])} {were} reverse-scored."
    given = options["missing_codes"]
    by_column = {f" in {name}": codes for name, codes in given.items()} if isinstance(given, Mapping) else {"": given}
    coded = [
        " or ".join(f"{code:.15g}" if isinstance(code, float) else str(code) for code in as_list(codes)) + where
        for where, codes in by_column.items()
        if as_list(codes)
    ]
    return text + f" Answers coded {joined(coded)} {were} treated as missing." * bool(coded)


def method_text(method: Method) -> str:
    given = asdict(method)
    match type(method).__name__:
        case "Bayes":
            return (
                f"Each edge was tested with {_ALTERNATIVES[given['alternative']]}, under a matrix-F prior with an SD "
                f"of {given['prior_sd']:g} {cite('confirmation', 'prior')}, and was called present or absent where "
                f"the evidence exceeded {given['threshold']:g} to 1."
            )
        case "NHST":
            return (
                f"Edges were selected by Fisher z tests (alpha = {given['alpha']:g}, with "
                f"{_CORRECTIONS[given['correction']]} correction), and re-estimated with the others held at zero "
                f"{cite('overfitting')}."
            )
        case "Glasso":
            return (
                f"The network was estimated by the graphical lasso {cite('glasso')}, with the penalty chosen by the "
                f"extended BIC {cite('ebic')} at gamma = {given['gamma']:g}."
            )
        case "Ridge":
            return f"The network was estimated by shrinking the correlations towards zero {cite('ridge')}."
    return "Every partial correlation was kept."


def _exploration(state: State) -> Iterator[str]:
    latest = state.latest
    if (network := latest.network) is not None:
        yield method_text(network.method)
        if (tried := sum(entry.times for entry in state.log if entry.step == "explore")) > 1:
            yield f"In all, {tried:,} networks were fitted, as settings or data were changed."
    if latest.bridges is not None and network is not None:
        yield f"Nodes were ranked by bridge strength {cite('bridges')}."
        if not latest.bridges.ds["community"].equals(network.ds["community"]):
            names = list(dict.fromkeys(latest.bridges.ds["community"].values.tolist()))
            yield f"For that ranking, the items were grouped into {len(names)} communities ({', '.join(names)})."
            yield from (_cited(note) for note in latest.bridges.notes if note not in network.notes)
    if latest.centrality is not None:
        yield "Nodes were ranked by strength, the sum of their absolute edges."
    if latest.stability is not None:
        attrs = latest.stability.ds.attrs
        drawn = "Wishart draws" if attrs["resampled"] == "Wishart draws" else f"resamples of {attrs['resampled']}"
        if subsamples := latest.stability.ds.sizes["subsample"]:
            drawn += f" (for CS coefficients, {counted(subsamples, 'subsample')} at each size)"
        yield f"Stability was assessed on {attrs['resamples']:,} {drawn} with seed {attrs['seed']} {cite('stability')}."
    if latest.comparison is not None:
        permuted = any("p_value" in str(name) for name in latest.comparison.ds.data_vars)
        tests = f" and permutation tests {cite('permutation')}" * permuted
        yield f"The exploration's groups were compared with Bayes factors for each edge{tests}."
    if latest.prediction_error is not None:
        attrs = latest.prediction_error.ds.attrs
        scheme = attrs["scheme"].replace("LeaveOneOut()", "leave-one-out cross-validation")
        scheme = re.sub(r"KFold\(k=(\d+)\)", r"\1-fold cross-validation", scheme)
        scheme = re.sub(r"Holdout\((.*)\)", r"repeated holdout (\1)", scheme)
        yield (
            f"The prediction error of the {joined(latest.prediction_error.ds['method'].values)} networks was "
            f"estimated within the exploration sample by {scheme} with seed {attrs['seed']}, and decomposed into "
            f"Theil's bias, variance and unsystematic shares {cite('overfitting')}."
        )


def _confirmation(state: State) -> Iterator[str]:
    registration, look = state.registration, state.look
    if registration is None:
        yield "No hypothesis was tested: the analysis is exploratory."
        return
    count = "one hypothesis" if len(registration.hypotheses) == 1 else f"{len(registration.hypotheses)} hypotheses"
    clean = look is not None and not look.reasons and not state.practice
    before = ", before the confirmation sample was opened" * clean
    yield f"We fixed {count} in the study's log at {registration.time}{before}."
    if registration.link:
        late = " (this link was added after the test)" * _link_is_late(state)
        yield f"The registration is public at {registration.link}{late}."
    if (others := len(state.registrations) - 1) > 0:
        yield f"The log holds {counted(others, 'other registration')}."
    if look is not None:
        if registration.planned_n not in (None, look.n):
            yield f"The planned size was n = {registration.planned_n:,}."
        if registration.group_column is not None and state.opened is not None:
            sizes = _n(registration.tested(state.opened))
            yield f"The hypotheses compare groups by {registration.group_column} ({sizes})."
        yield decision_rule(registration, past=True)
        if look.reasons:
            yield f"The test is post hoc: {', and '.join(look.reasons)}."
        yield from _as_tested(state)
    if len(state.looks) > (look is not None):
        yield f"Confirmation data were looked at {counted(len(state.looks), 'time')} in all."
    if state.latest.combined is not None:
        yield "A network of all cases was fitted afterwards, for description only."


def _as_tested(state: State) -> Iterator[str]:
    """Where the test's items or options differ from those that the paragraph has given."""
    tested, model = next(iter(members(state.opened)), None), state.design.model
    if tested is None or model is None:
        return
    if set(tested.nodes) != set(model.nodes):
        yield f"The test used the {len(tested.nodes)} registered items ({', '.join(tested.nodes)})."
    if (used := estimation(settings(tested))) != estimation(settings(model)):
        yield f"For the test, {used[0].lower()}{used[1:]}"
    if tested.has_rows and tested.options.missing == "drop" and model.options.missing != "drop":
        yield f"As registered, the test used complete cases only ({_n(state.opened)})."


def _link_is_late(state: State) -> bool:
    """Whether the registration got its link only after a look."""
    steps = list(dropwhile(lambda entry: entry.step != LOOK, state.log))
    return any((entry.step, entry.detail) == (LINK, getattr(state.registration, "link", None)) for entry in steps)


def decision_rule(registration: Registration, *, past: bool = False) -> str:
    is_, are = ("was", "were") if past else ("is", "are")
    one = len(registration.hypotheses) == 1
    added = {"null": "a null hypothesis", "complement": "the complement (none of these holds)"}
    names = Rivals(registration.parsed, registration.null).names[len(registration.hypotheses) :]
    rivals = ["each other"] * (not one) + [added[name] for name in names]
    priors = "equal" if registration.prior_probabilities is None else "the registered"
    return (
        f"Bayes factors {are} used to weigh the {'hypothesis' if one else 'hypotheses'} against {joined(rivals)}, "
        f"with a prior SD of {registration.prior_sd:g} and {priors} prior probabilities {cite('confirmation')}. "
        f"The most probable hypothesis {is_} taken as supported if its odds against its strongest rival, leaving "
        f"aside those nested with it, {are} above {DECISIVE} to 1."
    )
