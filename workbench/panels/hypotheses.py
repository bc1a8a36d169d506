"""The Hypotheses panel."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import ipywidgets as widgets

from workbench.hypotheses.hypothesis import Hypothesis
from workbench.hypotheses.language import Hypotheses, parse_hypotheses
from workbench.hypotheses.terms import Edge, Term
from workbench.networks.network import Network
from workbench.panels import arranging
from workbench.panels.cards import Cards, marks, perform
from workbench.panels.draft import Draft
from workbench.panels.evidence import Evidence
from workbench.panels.exploring import ExploringPanel
from workbench.panels.outlook import Forecaster
from workbench.panels.patterns import Patterns
from workbench.panels.pieces import Picture, Text, button, choose, columns, offer, reveal, row, styled, tabs
from workbench.panels.seal import Seal
from workbench.plots.figure import Figure
from workbench.study.parts import Data
from workbench.study.script import call
from workbench.study.study import Study

_VIEWS = {"Present edges": "present", "Absent edges": "absent", "All": "all", "Matrix": "matrix"}
_BAYESIAN_VIEWS = ("absent", "all")


class HypothesisPanel(ExploringPanel):
    """Click edges into hypotheses, register them, and test them on the sealed data.

    Parameters
    ----------
    study : Study, Sample or DataFrame
        A sample is split in half. The network is the study's latest; if there is none, it is fitted with ``Bayes()``.
    hypotheses : str, list or dict, optional
        The draft to start from, unless the study has one.
    prior_sd, null
        As in ``wb.confirm``.
    show : {"present", "absent", "all", "matrix"}
    practice : bool
        Allow starting over. Every result then says that this is practice.

    Attributes
    ----------
    result : Confirmation or None
    hypotheses : list of Hypothesis
        Those of the draft.
    text, selected_edges
        The draft, and the edges of the hypothesis that is being edited. Read or set them as the mouse does.

    Examples
    --------
    >>> panel = wb.HypothesisPanel(wb.datasets.bfi())
    >>> panel.selected_edges = ["N1--N2", "A5--E4"]
    >>> panel.text
    'H1: (N1--N2, A5--E4) > 0'
    """

    heading = "Hypotheses"
    purpose = "Say what you expect of some edges, register it, and test it on people whom you have not explored."
    shows = "confirmation"
    follows = frozenset({"data", "network", "draft", "registration", "practice", "plan", "confirmation"})
    splits = True

    def __init__(
        self,
        study: Study | Data | None = None,
        hypotheses: Hypotheses | None = None,
        *,
        prior_sd: float = 0.25,
        null: bool = True,
        show: str = "present",
        practice: bool = False,
        active: bool = True,
    ) -> None:
        super().__init__(study, active=active, begin="Explore")
        self.draft, self.forecaster = Draft(), Forecaster(self._show_outlook)
        self.view, self.show_control = self.network_view(), tabs(_VIEWS)
        self.cards = Cards(self._request)
        self.patterns = Patterns(self, lambda text: self._edit(self.draft.insert, text))
        self.text_control = widgets.Textarea(description="As text", rows=3, placeholder="A--B > C--D > 0")
        self.add_button, self.undo_button, self.redo_button = button("Add a rival"), button("Undo"), button("Redo")
        self.plan_button, self.plan_picture, self._plan = button("Plan the sample size"), Picture(), Text()
        self.problem, self.outlook = styled(Text(), "wb-problem"), styled(Text(), "wb-outlook")
        self.evidence = Evidence(self)
        # These two appear under the network, which can be out of sight. The focus brings them into view.
        self.evidence.verdict.tabbable = self.plan_picture.tabbable = False
        self.seal = Seal(self, self.draft, prior_sd, null, on_verdict=self.evidence.verdict.focus)
        self._registration: Any = None
        self._wants_plan = False
        choose(self.show_control, "show", show)
        if practice:
            self.study.practice = True
        if not self.study.draft:
            self._show_registered()
        if hypotheses is not None and not self.study.draft:
            written = [hypotheses] if isinstance(hypotheses, str) else map(str, parse_hypotheses(hypotheses))
            self.study.draft = "\n".join(written)

        self.on(self.view, lambda: setattr(self, "selected_edges", self.view.selected_edges), "selected_edges")
        self.on(self.show_control, lambda: self.redraw(frozenset({"network"})))
        self.on(self.group_control, lambda: self.start("Fitting", self._fit))
        self.on(self.text_control, lambda: self._edit(self.draft.write, self.text_control.value, typing=True))
        self.on(self.add_button, lambda: self._edit(self.draft.add))
        self.on(self.undo_button, lambda: self._edit(self.draft.undo))
        self.on(self.redo_button, lambda: self._edit(self.draft.redo))
        self.on(self.plan_button, self._toggle_plan)
        tools = styled(row(self.add_button, self.patterns.open_button, self.undo_button, self.redo_button), "wb-tight")
        typed = [styled(self.text_control, "wb-typed"), self.problem]
        left = widgets.VBox([row(self.show_control, self.group_control), self.placeholder, self.view, *typed])
        right = widgets.VBox(
            [tools, self.patterns, self.cards, self.outlook, self.plan_button, self.message, self.seal]
        )
        self.assemble([columns(left, styled(right, "wb-aside")), self.plan_picture, self._plan], [self.evidence])
        self.children = [child for child in self.children if child is not self.message]  # it is beside the cards

    @property
    def text(self) -> str:
        return self.study.draft

    @text.setter
    def text(self, text: str) -> None:
        self.study.draft = text

    @property
    def hypotheses(self) -> list[Hypothesis]:
        return list(self.draft.hypotheses)

    @property
    def selected_edges(self) -> list[tuple[str, str]]:
        return self.view.selected_edges

    @selected_edges.setter
    def selected_edges(self, edges: list[Any]) -> None:
        def select() -> None:
            wanted = [Edge(*self.view.edge(edge), **self.group) for edge in edges]
            chains, present = (
                self.draft.sketch.chains,
                [edge for edge in self.draft.sketch.edges if self._is_drawn(edge)],
            )
            for edge in present:
                chains = chains if edge in wanted else arranging.without_edge(chains, edge)
            for edge in dict.fromkeys(edge for edge in wanted if edge not in present):
                chains = arranging.expect(chains, Term(((edge, 1.0),)), _as_explored(self.view.network, edge))
            self.draft.arrange(chains)

        self._edit(select)

    def wake(self) -> None:
        if self.has_data and self.study.network is None:
            self.start("Fitting", self._fit)

    def close(self) -> None:
        if hasattr(self, "forecaster"):
            self.forecaster.cancel()
        super().close()

    def _fit(self) -> None:
        self.refit(**self.group)

    def _request(self, *request: Any) -> None:
        # A second click can arrive for something that the first has removed.
        with self.attempt(), suppress(IndexError):
            self._edit(perform, self.draft, *request)

    def _edit(self, change: Callable[..., object], *arguments: Any, **options: Any) -> None:
        """Change the draft. After a refusal, the controls go back to what it holds."""
        with self._drawing:
            before = self.study.draft
            self.draft.write(before)
            try:
                change(*arguments, **options)
            except Exception:
                self.cards.send("repaint")
                self.redraw()
                raise
            if self.draft.text == before:
                self.redraw()
            self.study.draft = self.draft.text

    def _toggle_plan(self) -> None:
        self._wants_plan = not self._wants_plan or self.study.latest.plan is None
        if self._wants_plan:
            text, n, settings = self.draft.text, self.seal.n or None, self.seal.settings
            self.start("Planning", lambda: self.study.plan(text, n, **settings), lambda _: self.plan_picture.focus())
        else:
            self._show_plan()

    def refresh(self, changed: frozenset[str]) -> None:
        super().refresh(changed)
        study, draft, network = self.study, self.draft, self.study.network
        registration = study.registration
        if changed & {"data", "registration"}:
            draft.know(getattr(study.overview, "nodes", None), self._groups or getattr(registration, "groups", None))
        if registration is not None and registration is not self._registration:
            self.seal.adopt(registration)
        self._registration = registration
        draft.write(study.draft)
        if "network" in changed:
            self._draw_network(network)
        reveal(self.placeholder, network is None)
        badges = {
            (edge.node, edge.other): mark for edge, mark in marks(draft.sketch.chains).items() if self._is_drawn(edge)
        }
        with self.view.hold_sync():
            self.view.selected_edges = [tuple(edge) for edge in draft.sketch.edges if self._is_drawn(edge)]
            self.view.marks = {edge: mark for edge, mark in badges.items() if mark}
        self.cards.show(draft, network)
        self.text_control.value = draft.text
        self.problem.show(draft.problem)
        self.undo_button.disabled, self.redo_button.disabled = not draft.past, not draft.future
        plannable = None if draft.groups else network
        self.patterns.show(plannable)
        self.forecaster.follow(draft.hypotheses, plannable, self.seal.n, **self.seal.settings)
        reveal(self.plan_button, draft.hypotheses and plannable is not None)
        self._show_outlook()
        if "plan" in changed or (self._wants_plan and "draft" in changed):
            self._wants_plan = "draft" not in changed and study.latest.plan is not None
            self._show_plan()
        self.seal.refresh()
        self.evidence.show(study.latest.confirmation)

    def study_changed(self, changed: frozenset[str]) -> None:
        if "registration" in changed:
            self._show_registered()
        super().study_changed(changed)

    def _show_registered(self) -> None:
        """Hypotheses that code has registered take the draft's place, which Undo can bring back."""
        registration = self.study.registration
        if registration is not None and list(map(str, self.draft.hypotheses)) != registration.hypotheses:
            self.study.draft = "\n".join(registration.hypotheses)

    def _is_drawn(self, edge: Edge) -> bool:
        network = self.view.network
        return network is not None and edge.group == self.group.get("group") and set(edge) <= set(network.nodes)

    def _draw_network(self, network: Network | None) -> None:
        if network is not None:
            bayesian = "absent" in network.ds
            offer(
                self.show_control,
                [(words, view) for words, view in _VIEWS.items() if bayesian or view not in _BAYESIAN_VIEWS],
            )
        reveal(self.show_control, network is not None)
        self.view.draw(network, self.show_control.value)

    def _show_outlook(self) -> None:
        outlook = self.forecaster.outlook
        self.cards.remarks = [outlook.remarks.get(sketch.name, "") for sketch in self.draft.version.sketches]
        self.outlook.show(outlook.overall)

    def _show_plan(self) -> None:
        plan = self.study.latest.plan if self._wants_plan else None
        self.plan_button.description = "Plan the sample size" if plan is None else "Hide the plan"
        self.plan_picture.show(None if plan is None else plan.plot(), "The chance of each verdict, by sample size")
        self._plan.show(plan)

    def still(self) -> Figure | None:
        return self.evidence.still() or self.view.still()

    def script(self) -> str:
        planned = ["plan"] * (self._wants_plan and self.study.latest.plan is not None)
        if self.latest is not None:
            varied = self.evidence.sensitivity is not None
            return self.study.code(*planned, "confirmation") + "sensitivity = confirmation.sensitivity()\n" * varied
        if not self.draft.hypotheses:
            return ""
        start = "import workbench as wb\n\n" if self.study.network is None else self.study.code("network", *planned)
        groups = {"groups": self.draft.groups} if self.draft.groups else {}
        return f"{start}hypotheses = {call('wb.parse_hypotheses', '', self.draft.hypotheses, **groups)}\n"


def _as_explored(network: Network | None, edge: Edge) -> str:
    """What is first expected of a clicked edge: zero if it was shown to be absent, or else its sign."""
    assert network is not None
    ds, ends = network.ds, tuple(map(network.nodes.index, edge))
    if "absent" in ds and ds["absent"].values[ends]:
        return "zero"
    return "positive" if ds["partial"].values[ends] >= 0 else "negative"
