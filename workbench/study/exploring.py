"""The steps of a study that use the exploration alone."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeVar

import workbench as wb
from workbench.errors import WorkbenchError
from workbench.hypotheses.language import Hypotheses
from workbench.networks.bayes import Bayes
from workbench.networks.method import Method
from workbench.networks.network import Network
from workbench.results.result import Result
from workbench.samples.sample import Sample
from workbench.study import log
from workbench.study.ledger import GUARD, Ledger
from workbench.study.parts import Part, size
from workbench.study.script import arguments, call
from workbench.study.state import OF_THE_NETWORK, Latest, State
from workbench.validate import check_choice, listing

if TYPE_CHECKING:
    from workbench.hypotheses.planning import Plan
    from workbench.networks.centrality import Bridges, Centrality
    from workbench.networks.comparison_result import Comparison
    from workbench.networks.stability_result import Stability
    from workbench.prediction.cross_validation import PredictionError

AnyResult = TypeVar("AnyResult", bound=Result)
_STEPS = {"network": "explore", "prediction_error": "cross_validate", "comparison": "compare"}


class Exploring:
    """Each step calls the plain function of its name, and records what that returns."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._tickets = itertools.count(1)
        self._newest: dict[str, int] = {}  # by result, the ticket of the latest call that has finished

    @property
    def latest(self) -> Latest:
        """The latest result of each step, such as ``study.latest.bridges``."""
        return self._ledger.state.latest

    @property
    def network(self) -> Network | None:
        """The latest network of the exploration."""
        return self.latest.network

    def explore(self, method: Method = Bayes(), *, group: str | None = None, **options: Any) -> Network:  # noqa: B008
        """Fit a network to the exploration; see ``wb.explore``. For data given by group, name the ``group``."""

        def run(state: State) -> tuple[Network, str]:
            sample, name = _one_sample(state, group)
            return wb.explore(sample, method, **options), call("wb.explore", name, method, **options)

        return self._step("network", run, arguments(method, **options) + f", group {group!r}" * (group is not None))

    def bridges(self, **options: Any) -> "Bridges":
        """Rank the bridge nodes of the latest network; see ``wb.bridges``."""
        return self._of_network("bridges", wb.bridges, **options)

    def centrality(self) -> "Centrality":
        """Rank the central nodes of the latest network; see ``wb.centrality``."""
        return self._of_network("centrality", wb.centrality)

    def stability(self, resamples: int = 1000, **options: Any) -> "Stability":
        """Resample the exploration under the latest network's method; see ``wb.stability``."""
        return self._of_network("stability", wb.stability, resamples=resamples, **options)

    def cross_validate(
        self, methods: Any = None, scheme: Any = None, *, group: str | None = None, **options: Any
    ) -> "PredictionError":
        """Decompose the prediction error within the exploration; see ``wb.cross_validate``."""
        if isinstance(methods, Iterable) and not isinstance(methods, str):
            methods = list(methods)
        given = {name: value for name, value in [("methods", methods), ("scheme", scheme)] if value is not None}

        def run(state: State) -> tuple["PredictionError", str]:
            sample, name = _one_sample(state, group)
            return wb.cross_validate(sample, **given, **options), call("wb.cross_validate", name, **given, **options)

        return self._step("prediction_error", run, arguments(**given, **options))

    def compare(self, by: str | None = None, **options: Any) -> "Comparison":
        """Compare the exploration's groups, given as such or ``by`` a column; see ``wb.compare``."""
        options = options if by is None else {"by": by, **options}

        def run(state: State) -> tuple["Comparison", str]:
            return wb.compare(_exploration(state), **options), call("wb.compare", "exploration", **options)

        return self._step("comparison", run, arguments(**options), columns=() if by is None else (str(by),))

    def plan(
        self, hypotheses: Hypotheses | None = None, n: int | Sequence[int] | None = None, **options: Any
    ) -> "Plan":
        """The chance of decisive and of misleading evidence, from the exploration alone; see ``wb.plan``.

        Parameters
        ----------
        hypotheses : str, list or dict, optional
            By default the registered ones with their prior or, before that, the draft.
        n : int or list of int, optional
            By default the planned size, or that of the sealed data.
        **options
            With no exploration, give the edges' sizes as ``assume={"A--B": 0.2}``.
        """
        state = self._ledger.state
        registration = state.registration
        if hypotheses is None and registration is not None:
            if registration.groups is not None:
                raise WorkbenchError(
                    "Planning does not cover hypotheses across groups. Give plan a hypothesis about one group's edges."
                )
            hypotheses = registration.hypotheses
            options = registration.arguments | options
        if n is None:
            n = (registration and registration.planned_n) or size(state.design.confirmation) or None
        options = {"hypotheses": state.draft if hypotheses is None else hypotheses, **options}
        options |= {} if n is None else {"n": n}
        if state.design.exploration is not None:
            return self._of_network("plan", wb.plan, **options)
        if state.design.model is not None:
            options.setdefault("items", len(state.design.model.nodes))
        return self._step(
            "plan", lambda _: (wb.plan(None, **options), call("wb.plan", "None", **options)), arguments(**options)
        )

    @contextmanager
    def guard(self, check: Callable[[], object]) -> Iterator[None]:
        """Call ``check`` just before each of this thread's changes is recorded. It drops the change by raising."""
        token = GUARD.set(check)
        try:
            yield
        finally:
            GUARD.reset(token)

    def _of_network(self, name: str, function: Callable[..., AnyResult], **options: Any) -> AnyResult:
        def run(state: State) -> tuple[AnyResult, str]:
            if state.latest.network is None:
                raise WorkbenchError("The study's data have just changed. Explore again.")
            return function(state.latest.network, **options), call(f"wb.{name}", "network", **options)

        if self.network is None:
            self.explore()
        return self._step(name, run, arguments(**options))

    def _step(
        self, name: str, run: Callable[[State], tuple[AnyResult, str]], detail: str, columns: tuple[str, ...] = ()
    ) -> AnyResult:
        ticket, start = next(self._tickets), self._ledger.state
        result, code = run(start)

        def record(state: State) -> State:
            # A late result is returned all the same, so its rows count as seen.
            state = state.having_explored(start.design)
            moved = state.design is not start.design and state.design.record != start.design.record
            if name in OF_THE_NETWORK and state.latest.network is not start.latest.network:
                moved = moved or state.latest.network != start.latest.network
            if moved or ticket < self._newest.get(name, 0):
                return state
            self._newest[name] = ticket
            entries = log.append_analysis(state.log, _STEPS.get(name, name), detail.removeprefix("wb."))
            used = tuple(dict.fromkeys(state.columns + columns))
            return replace(state.with_result(name, result, code), log=entries, columns=used)

        self._ledger.commit(record, adjustment=_is_adjustment(start, name, result))
        return result


def _is_adjustment(state: State, name: str, result: Result) -> bool:
    """Whether a step may be one of a slider's many. The first use of any rows never is."""
    if not state.is_explored:
        return False
    if name == "network" and isinstance(result, Network):
        return state.latest.network is not None and type(state.latest.network.method) is type(result.method)
    return name in ("bridges", "centrality") and any(entry.step == name for entry in log.since_data(state.log))


def _exploration(state: State) -> Part:
    if state.design.exploration is None:
        raise WorkbenchError("This study has no data to explore. Give some with study.use(exploration=sample).")
    return state.design.exploration


def one_of(part: Part, group: str | None, name: str) -> tuple[Sample, str]:
    """A sample, or one group's, with the expression for it."""
    if not isinstance(part, dict):
        if group is not None:
            raise WorkbenchError("This study's data were not given by group. Leave out group=, or use study.compare.")
        return part, name
    if group is None:
        raise WorkbenchError(
            f"This study has the groups {listing(part)}. Name one with group=, or use study.compare()."
        )
    check_choice("group", group, part)
    return part[group], f"{name}[{group!r}]"


def _one_sample(state: State, group: str | None) -> tuple[Sample, str]:
    return one_of(_exploration(state), group, "exploration")
