"""Which rows are for exploring and which for confirming."""

import hashlib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, fields, replace
from itertools import product
from typing import Any

import numpy as np

from workbench.errors import WorkbenchError
from workbench.networks.groups import as_groups
from workbench.samples.code import plain
from workbench.samples.columns import as_list
from workbench.samples.options import Options
from workbench.samples.overlap import Traces, how_overlapping, same_rows
from workbench.samples.sample import Sample
from workbench.samples.splitting import split
from workbench.samples.storage import settings
from workbench.study.conforming import CODING, conform
from workbench.study.parts import Data, Part, each, fingerprint, members, size
from workbench.validate import DEFAULT_SEED, check_choice, check_number, check_seed, counted, listing

ROLES = ("sample", "exploration", "confirmation")
SPLIT = ("explore_share", "seed", "stratify")


@dataclass(frozen=True, eq=False)
class Design:
    sample: Part | None = None  # what the study splits; None where the user gave the two parts
    exploration: Part | None = None
    confirmation: Part | None = None
    explore_share: float = 0.5
    seed: int = DEFAULT_SEED
    stratify: str | list[str] | None = None
    # The options under which the split was drawn, where today's options would draw another.
    basis: dict[str, Any] = field(default_factory=dict)

    @property
    def given(self) -> dict[str, Part]:
        """The data that the rest is derived from, by role."""
        roles = ROLES[1:] if self.sample is None else ROLES[:1]
        return {role: getattr(self, role) for role in roles if getattr(self, role) is not None}

    @property
    def model(self) -> Sample | None:
        """The sample whose options are the study's."""
        return next(iter(members(self.exploration, self.confirmation)), None)

    @property
    def split_arguments(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in SPLIT}

    @property
    def record(self) -> dict[str, Any]:
        """Everything but the rows, which are there as fingerprints. Equal records mean equal designs."""
        data = {role: [fingerprint(part), *map(settings, members(part))] for role, part in self.given.items()}
        return {**self.split_arguments, "basis": self.basis, "data": data}

    @property
    def exploration_record(self) -> list[Any]:
        return [fingerprint(self.exploration), *map(settings, members(self.exploration))]

    @property
    def split_key(self) -> str:
        """The same for any options that leave everyone in their half."""
        labels = [Traces.of(half.frame, []).labels for half in members(self.exploration)]
        return hashlib.sha256(np.concatenate(labels).astype("<u8").tobytes()).hexdigest()[:16]

    def changes_from(self, old: "Design") -> list[str]:
        if self.model is None or old.model is None:
            return []
        then = settings(old.model)
        changed = [name for name, value in settings(self.model).items() if value != then.get(name)]
        return [f"Changed: {', '.join(changed)}."] * bool(changed)

    def describe(self) -> str:
        explored, sealed = (counted(size(part), "row") for part in (self.exploration, self.confirmation))
        if self.sample is None:
            parts = [f"{explored} to explore"] * (self.exploration is not None)
            parts += [f"a separate sample of {sealed} to confirm on"] * (self.confirmation is not None)
            return f"{', and '.join(parts) or 'no data yet'}.".capitalize()
        how = [f"seed {self.seed}"]
        if self.stratify is not None:
            how.append(f"stratified by {listing(as_list(self.stratify))}")
        if (cluster := members(self.sample)[0].options.cluster) is not None:
            how.append(f"keeping each {cluster!r} whole")
        unused = size(self.sample) - size(self.exploration) - size(self.confirmation)
        left = f" Neither half has the {counted(unused, 'row')} that became usable after the split." * (unused > 0)
        return f"Split at random ({', '.join(how)}): {explored} to explore, and {sealed} to confirm on.{left}"


def redesign(old: Design, changes: Mapping[str, Any], *, explored: bool) -> Design:
    """The design after some changes of data, split settings or sample options. It may be ``old`` itself."""
    changes = _with_split(old, dict(changes))
    options = {name: value for name, value in changes.items() if name not in (*ROLES, *SPLIT)}
    chosen = {name: plain(changes.get(name, getattr(old, name))) for name in SPLIT}
    chosen["explore_share"] = check_number("explore_share", chosen["explore_share"], 0, 1)
    chosen["seed"] = check_seed(chosen["seed"])
    chosen["stratify"] = chosen["stratify"] or None
    data = _data(old, {role: changes[role] for role in ROLES if role in changes})
    if options and not data:
        raise WorkbenchError(f"The study has no data yet for {listing(options)}. Give some with study.use(sample).")
    new = Design(**_samples(data, options), **chosen)
    if new.record | {"basis": old.basis} == old.record and not any(role in changes for role in ROLES):
        return old
    _check(new)
    if new.sample is None:
        return new
    if explored:
        with suppress(WorkbenchError):  # the earlier options may not apply to this table
            if basis := _basis(old, new):
                return draw(replace(new, basis=basis))
    return draw(new)


def _with_split(old: Design, changes: dict[str, Any]) -> dict[str, Any]:
    """``split=False`` moves the whole sample to the exploration, and ``split=True`` moves it back."""
    wanted = changes.pop("split", None)
    if wanted is None:
        return changes
    source, target = ("exploration", "sample") if wanted else ("sample", "exploration")
    if source in changes or (target not in changes and source in old.given):
        changes[target] = changes.pop(source, getattr(old, source))
    return changes


def _data(old: Design, given: dict[str, Data | None]) -> dict[str, Any]:
    if given.get("sample") is not None:
        if any(given.get(role) is not None for role in ROLES[1:]):
            raise WorkbenchError("Give either one sample to split, or exploration= and confirmation=, not both.")
        return {"sample": given["sample"]}
    data: dict[str, Any] = old.given
    if given and old.sample is not None:
        # A separate confirmation sample takes the sealed half's place.
        data = {"exploration": old.exploration} if "sample" not in given else {}
    data = data | given
    return {role: data[role] for role in ROLES if data.get(role) is not None}


def _samples(data: dict[str, Any], options: dict[str, Any]) -> dict[str, Any]:
    """The first sample takes the options, and all the others follow it."""
    if not data:
        return {}
    first = next(iter(data.values()))
    first = next(iter(first.values())) if isinstance(first, Mapping) and first else first
    if isinstance(first, Sample):
        model = first.replace(**options) if options else first
    else:
        for name in options:
            check_choice("option", name, [option.name for option in fields(Options)])
        model = Sample(first, **options)
    own = {name: options[name] for name in (*CODING, "id") if name in options}

    def follow(other: Any) -> Sample:
        if other is first:
            return model
        return conform(other.replace(**own) if own and isinstance(other, Sample) else other, settings(model))

    return {role: each(given, follow) for role, given in data.items()}


def _check(design: Design) -> None:
    for part in design.given.values():
        check_groups(part)
    if design.exploration is not None and design.confirmation is not None:
        check_apart(design.exploration, design.confirmation)


def check_groups(part: Part) -> None:
    if isinstance(part, dict):
        as_groups(part)


def check_apart(exploration: Part, confirmation: Part) -> None:
    for a, b in product(members(exploration), members(confirmation)):
        if how := how_overlapping(a, b):
            remedy = " If the samples only number their people alike, leave out id=." * ("ID" in how)
            raise WorkbenchError(
                f"The exploration and the confirmation sample overlap: {how}. A test needs other people than those "
                f"who suggested it. Remove the shared rows, or let wb.Study(sample) do the split.{remedy}"
            )


def _basis(old: Design, new: Design) -> dict[str, Any]:
    """A change of options must not move people between the halves once one half has been explored."""
    if not (isinstance(old.sample, Sample) and isinstance(new.sample, Sample)):
        return {}
    then, now = settings(old.sample) | old.basis, settings(new.sample)
    same_table = old.sample.source.index.equals(new.sample.source.index) and same_rows(old.sample, new.sample)
    if not same_table or old.split_arguments != new.split_arguments or then["cluster"] != now["cluster"]:
        return {}
    basis = {name: value for name, value in then.items() if value != now[name]}
    return {} if new.sample.replace(**basis).frame.index.equals(new.sample.frame.index) else basis


def draw(design: Design) -> Design:
    """Fill in the halves of a design that has a sample to split."""

    def halves(sample: Sample) -> tuple[Sample, ...]:
        if not design.basis:
            return split(sample, **design.split_arguments)
        today = {name: settings(sample)[name] for name in design.basis}
        return tuple(half.replace(**today) for half in split(sample.replace(**design.basis), **design.split_arguments))

    assert design.sample is not None
    pairs = {sample: halves(sample) for sample in members(design.sample)}
    exploration, confirmation = (each(design.sample, lambda sample, i=i: pairs[sample][i]) for i in (0, 1))  # type: ignore[misc]
    return replace(design, exploration=exploration, confirmation=confirmation)
