"""Registering a draft, and opening the seal."""

from collections.abc import Callable
from typing import Any

import ipywidgets as widgets

from workbench.errors import WorkbenchError
from workbench.networks.bayes import check_prior_sd
from workbench.panels.draft import Draft
from workbench.panels.method_controls import SETTINGS
from workbench.panels.panel import Panel
from workbench.panels.pieces import Text, button, checkbox, reveal, row, styled
from workbench.panels.question import Question
from workbench.panels.wording import plain
from workbench.study.conforming import FIXED
from workbench.study.parts import Sealed
from workbench.study.registration import Registration


class Seal(widgets.VBox):
    """The test's settings, the buttons that register and confirm, and where the study stands."""

    def __init__(
        self, panel: Panel, draft: Draft, prior_sd: float, null: bool, on_verdict: Callable[[], object]
    ) -> None:
        self._panel, self._study, self._draft, self._on_verdict = panel, panel.study, draft, on_verdict
        self.prior_control = widgets.FloatText(
            check_prior_sd(prior_sd), step=0.05, description="Prior SD", tooltip=SETTINGS["prior_sd"][1]
        )
        self.null_control = checkbox("Add the null as a rival", null, "The null says that all these edges are zero")
        self.n_control = widgets.IntText(0, step=50, description="Planned n", tooltip="The size of the sample to come")
        self.link_control = widgets.Text(description="Public link", placeholder="optional, such as OSF")
        self.register_button, self.confirm_button = button("Register"), button("Confirm…")
        self.restore_button = button("Back to what is registered")
        self.practice_button, self.start_over_button = button("Practice mode…"), button("Start over")
        self.status, self.question = Text(), Question(panel)
        settings = row(self.prior_control, self.null_control, self.n_control, self.link_control)
        buttons = row(
            self.register_button, self.confirm_button, self.restore_button, self.practice_button, self.start_over_button
        )
        super().__init__([settings, self.status, styled(buttons, "wb-tight"), self.question])
        styled(self, "wb-seal")
        for control in (self.prior_control, self.null_control, self.n_control, self.link_control):
            panel.on(control, panel.redraw)
        panel.on(self.register_button, self.register)
        panel.on(self.confirm_button, self._ask_to_confirm)
        panel.on(self.restore_button, self._restore)
        panel.on(self.practice_button, self._ask_to_practise)
        panel.on(self.start_over_button, self._start_over)

    @property
    def settings(self) -> dict[str, Any]:
        return {"prior_sd": self.prior_control.value, "null": self.null_control.value}

    @property
    def n(self) -> int:
        """The rows that the test will have, or 0 if that is not known."""
        return getattr(self._study.overview, "n_confirmation", 0) or max(self.n_control.value, 0)

    @property
    def is_registered(self) -> bool:
        """Whether what is on the screen is what would be tested."""
        registration, hypotheses = self._study.registration, self._draft.hypotheses
        if registration is None or self.settings != {"prior_sd": registration.prior_sd, "null": registration.null}:
            return False
        # The text no longer parses once one of its items is left out, but the test keeps that item.
        return registration.hypotheses in ([*map(str, hypotheses)], self._draft.text.splitlines())

    @property
    def _options_differ(self) -> bool:
        """Whether the items or options have changed since registering. A matrix has only some of them."""
        then, now = (getattr(one, "options", None) or {} for one in (self._study.registration, self._study.overview))
        return any(then[name] != now[name] for name in FIXED if name in then and name in now)

    def adopt(self, registration: Registration) -> None:
        self.prior_control.value, self.null_control.value = registration.prior_sd, registration.null
        self.n_control.value, self.link_control.value = registration.planned_n or 0, registration.link or ""

    def register(self) -> Registration:
        old, options = self._study.registration, self.settings
        if old is not None:  # what only code can set
            options["groups"] = old.group_column or old.groups
            if [hypothesis.name for hypothesis in self._draft.hypotheses] == [h.name for h in old.parsed]:
                options["prior_probabilities"] = old.prior_probabilities
        return self._study.register(
            self._draft.text, **options, n=self.n_control.value or None, link=self.link_control.value
        )

    def refresh(self) -> None:
        study, registered = self._study, self.is_registered
        registration, done = study.registration, study.latest.confirmation is not None
        self.question.withdraw()
        reveal(self.n_control, study.confirmation is None)
        self.register_button.description = "Register" if registration is None else "Register again"
        same_link = self.link_control.value == (getattr(registration, "link", None) or "")
        settled = done and registered and same_link and not self._options_differ
        self.register_button.disabled = not self._draft.hypotheses or settled
        self.confirm_button.disabled = not registered or done or study.confirmation is None
        for control, next_step in [
            (self.register_button, not registered),
            (self.confirm_button, registered and not done),
        ]:
            (control.add_class if next_step else control.remove_class)("wb-primary")
        reveal(self.restore_button, registration is not None and not registered)
        reveal(self.practice_button, registration is None and not study.practice)
        reveal(self.start_over_button, study.practice)
        practice = "Practice mode: you can start over, so this is not a real test."
        self.status.show(practice if study.practice else None, " ".join(self._standing(registered)))

    def _standing(self, registered: bool) -> list[str]:
        registration, data = self._study.registration, self._study.confirmation
        if registration is None:
            words = ["Registering fixes the hypotheses and these settings, and records the time."]
        else:
            words = [f"Registered at {registration.time}{' (post hoc)' * registration.post_hoc}."]
            if not registered:
                words.append("What you see has changed since. Register it, or go back, before you confirm.")
            if self._options_differ:
                words.append("The test keeps the items and options of that time, unless you register again.")
        if data is None:
            words.append("There is no confirmation sample yet. Add one with the data, once you have it.")
        elif isinstance(data, Sealed):
            words.append(f"The {data.n:,} confirmation rows are sealed.")
        elif not registered:
            words.append("The confirmation rows have been opened, so a new test on them is marked post hoc.")
        return words

    def _ask_to_confirm(self) -> None:
        data, registration = self._study.confirmation, self._study.registration
        if not isinstance(data, Sealed) or registration is None:
            return self._confirm()
        cost = "The look goes on record, and any later test on these rows is marked post hoc."
        if seen := self._study.already_seen:
            cost = f"{seen:,} of them have been explored or looked at before, so this test will be marked post hoc."
        elif self._study.practice:
            cost = "This is practice, so you can start over afterwards."
        paragraphs = [f"Open the {data.n:,} sealed rows, and test this? {cost}", *registration.hypotheses]
        return self.question.ask(paragraphs, "Open the seal", self._confirm)

    def _confirm(self, **options: Any) -> None:
        # Not a job: a look cannot be cancelled.
        try:
            self._study.confirm(**options)
            self._on_verdict()
        except WorkbenchError as error:
            if "check_coding" not in str(error):
                raise
            self.question.ask(
                [plain(str(error))], "The coding is right: confirm", lambda: self._confirm(check_coding=False)
            )

    def _restore(self) -> None:
        if (registration := self._study.registration) is not None:
            self.adopt(registration)
            self._study.draft = "\n".join(registration.hypotheses)

    def _ask_to_practise(self) -> None:
        words = (
            "In practice mode you can open the seal, see the result and start over. Every result and document then "
            "says that it is practice, and this cannot be turned off."
        )
        self.question.ask([words], "Switch to practice", lambda: setattr(self._study, "practice", True))

    def _start_over(self) -> None:
        self._study.start_over()
        self._panel.wake()
