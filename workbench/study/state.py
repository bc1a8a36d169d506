"""Everything that a study knows, as one value that is replaced whole, and the rules by which it changes."""

from dataclasses import dataclass, field, fields, replace
from typing import TYPE_CHECKING, Any

from workbench.results.result import Result
from workbench.samples.sample import Sample
from workbench.samples.storage import settings
from workbench.study import log
from workbench.study.design import Design
from workbench.study.log import Log
from workbench.study.memory import Memory
from workbench.study.parts import Part, fingerprint, members, same_people, size
from workbench.study.registration import Registration
from workbench.validate import counted

if TYPE_CHECKING:
    from workbench.hypotheses.confirmation import Confirmation
    from workbench.hypotheses.planning import Plan
    from workbench.networks.centrality import Bridges, Centrality
    from workbench.networks.comparison_result import Comparison
    from workbench.networks.network import Network
    from workbench.networks.stability_result import Stability
    from workbench.prediction.cross_validation import PredictionError


@dataclass(frozen=True, repr=False)
class Latest:
    """The latest result of each step. It is None until the step is run, and again once what it rests on changes."""

    network: "Network | None" = None
    bridges: "Bridges | None" = None
    centrality: "Centrality | None" = None
    stability: "Stability | None" = None
    comparison: "Comparison | None" = None
    prediction_error: "PredictionError | None" = None
    plan: "Plan | None" = None
    confirmation: "Confirmation | None" = None
    combined: "Network | None" = None

    def __repr__(self) -> str:
        return f"Latest results: {', '.join(self.present()) or 'none yet'}"

    @property
    def stability_of_ranking(self) -> "Stability | None":
        """The stability, unless it was run with other communities than the bridges."""
        if self.stability is None or self.bridges is None:
            return self.stability
        return self.stability if self.stability.ds["community"].equals(self.bridges.ds["community"]) else None

    def present(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in RESULTS if getattr(self, name) is not None}


RESULTS = tuple(result.name for result in fields(Latest))
OF_THE_NETWORK = ("bridges", "centrality", "stability", "plan")


@dataclass(frozen=True)
class Look:
    """One opening of a confirmation sample."""

    registration: int  # its place in ``State.registrations``
    fingerprint: str
    n: int
    time: str
    reasons: list[str]  # why it is post hoc, if it is
    result: "Confirmation"
    code: str | None  # one expression that gives the result, where the data's origin is known


def _was_explored_whole(sample: Sample) -> bool:
    """Whether its communities were detected in a network of all its rows."""
    detected = sample.options.communities
    return isinstance(detected, Result) and detected.ds.attrs["fingerprint"] == sample.fingerprint


@dataclass(frozen=True, eq=False)
class State:
    practice: bool = False
    opening: dict[str, str] = field(default_factory=dict)  # hashes of the arguments it was last opened with
    design: Design = field(default_factory=Design)
    splits: tuple[str, ...] = ()  # the distinct splits drawn
    explored: tuple[str, ...] = ()  # the fingerprints of the explorations that are in ``memory``
    memory: Memory = field(default_factory=Memory)
    latest: Latest = field(default_factory=Latest)
    calls: dict[str, str] = field(default_factory=dict)  # by result, the expression that gives it
    columns: tuple[str, ...] = ()  # the grouping columns that steps have used
    registrations: tuple[Registration, ...] = ()
    active: int | None = None
    looks: tuple[Look, ...] = ()
    opened: Part | None = None  # the data of the latest confirmation, as analysed
    draft: str = ""
    layout: dict[str, tuple[float, float]] = field(default_factory=dict)
    log: Log = ()

    @property
    def registration(self) -> Registration | None:
        return None if self.active is None else self.registrations[self.active]

    @property
    def to_confirm(self) -> Part | None:
        """What ``confirm()`` opens: the study's own sealed data or, failing that, the sample last given to it."""
        return self.opened if self.design.confirmation is None else self.design.confirmation

    @property
    def look(self) -> Look | None:
        """The look behind the latest confirmation."""
        return next((look for look in self.looks if look.result is self.latest.confirmation), None)

    @property
    def is_explored(self) -> bool:
        return fingerprint(self.design.exploration) in self.explored

    @property
    def already_seen(self) -> int:
        return self.memory.count(members(self.to_confirm))

    def without(self, *names: str) -> "State":
        calls = {name: call for name, call in self.calls.items() if name not in names}
        return replace(self, latest=replace(self.latest, **dict.fromkeys(names)), calls=calls)

    def with_result(self, name: str, result: Any, call: str) -> "State":
        state = self
        if name == "network" and result != self.latest.network:
            state = self.without(*OF_THE_NETWORK)
        return replace(state, latest=replace(state.latest, **{name: result}), calls=state.calls | {name: call})

    def having_explored(self, design: Design) -> "State":
        """Remember the exploration of ``design``, which for a late result is not the present one."""
        key = fingerprint(design.exploration)
        if key is None or key in self.explored:
            return self
        memory = self.memory
        for place, sample in enumerate(members(design.exploration)):
            memory = memory.add(sample, None if design.sample is None else members(design.confirmation)[place])
        return replace(self, explored=(*self.explored, key), memory=memory)

    def with_design(self, design: Design, notes: list[str]) -> "State":
        if design.record == self.design.record:
            own = self.opened is not None and self.opened is self.design.confirmation
            return replace(self, design=design, opened=design.confirmation if own else self.opened)
        memory = self.memory
        if memory.tables:
            for old in members(self.design.exploration, self.design.confirmation, self.opened):
                for new in members(*design.given.values()):
                    memory = memory.carried(old, new)
        for sample in filter(_was_explored_whole, members(*design.given.values())):
            memory = memory.add(sample)
        splits = self.splits
        if design.sample is not None and not design.basis:
            splits = tuple(dict.fromkeys([*splits, design.split_key]))
        detail = " ".join([design.describe(), *design.changes_from(self.design), *notes])
        state = replace(self, design=design, memory=memory, splits=splits, log=log.append_data(self.log, detail))
        if design.exploration_record != self.design.exploration_record:
            state = state.without(*(name for name in RESULTS if name != "confirmation"))
        # A test ran under its registered options, so it stands for as long as the people are the same.
        if self.opened is not None and not all(
            same_people(getattr(design, role), getattr(self.design, role)) for role in ("exploration", "confirmation")
        ):
            state = replace(state.without("confirmation", "combined"), opened=None)
        # Hypotheses about another table's items no longer apply. They stay in the log.
        items = (getattr(self.registration, "options", None) or {}).get("items", [])
        if design.model is not None and not all(item in design.model.source for item in items):
            state = replace(state.without("confirmation"), active=None)
        return state

    def with_registration(self, new: Registration) -> "State":
        place = next((i for i, old in enumerate(self.registrations) if old.key == new.key), None)
        if place is None and self._as_tested() == new.key:
            place = self.active
        if place is None:
            late = bool(self.looks) and self.already_seen > 0
            detail = f"{'; '.join(new.hypotheses)} (prior SD {new.prior_sd:g})" + f" {new.link}" * bool(new.link)
            place, entries = len(self.registrations), log.append(self.log, "register", detail, log.POST_HOC * late)
            state = replace(self, registrations=(*self.registrations, replace(new, post_hoc=late)), log=entries)
        elif new.link not in (None, self.registrations[place].link):
            amended = [replace(old, link=new.link) if i == place else old for i, old in enumerate(self.registrations)]
            state = replace(self, registrations=tuple(amended), log=log.append(self.log, log.LINK, str(new.link)))
        else:
            state = self
        return state if place == self.active else replace(state.without("confirmation"), active=place)

    def _as_tested(self) -> list[Any] | None:
        """The confirmed registration's key, with the options that rows which came after it brought along."""
        if self.registration is None or self.look is None or self.opened is None:
            return None
        return replace(self.registration, options=settings(members(self.opened)[0])).key

    def earlier_look(self, registration: int, data: Part) -> Look | None:
        key = (registration, fingerprint(data))
        return next((look for look in self.looks if (look.registration, look.fingerprint) == key), None)

    def with_look(
        self, registration: int, data: Part, result: "Confirmation", notes: list[str], code: str | None
    ) -> "State":
        """Record a new look, and mark its result. The same look again changes nothing."""
        if self.earlier_look(registration, data):
            return self
        reasons = ["the hypotheses were registered after a look"] * self.registrations[registration].post_hoc
        if seen := self.memory.count(members(data)):
            reasons.append(f"{seen:,} of the {counted(size(data), 'row')} had been explored or looked at before")
        marks = [f"This test is {log.POST_HOC}: {', and '.join(reasons)}."] * bool(reasons)
        status = "practice" if self.practice else log.POST_HOC if reasons else "confirmatory"
        result.annotate([*marks, *[log.PRACTICE] * self.practice, *notes], status=status)
        memory = self.memory
        for sample in members(data):
            memory = memory.add(sample, self._other_half(sample))
        look = Look(registration, str(fingerprint(data)), size(data), log.now(), reasons, result, code)
        detail = " ".join([f"Look {len(self.looks) + 1}, at {counted(look.n, 'row')}.", *marks, *notes])
        entries = log.append(self.log, log.LOOK, detail, log.POST_HOC * bool(reasons))
        return replace(self, looks=(*self.looks, look), memory=memory, log=entries)

    def _other_half(self, sample: Sample) -> Sample | None:
        halves = zip(members(self.design.confirmation), members(self.design.exploration), strict=False)
        return next((other for half, other in halves if half is sample and self.design.sample is not None), None)
