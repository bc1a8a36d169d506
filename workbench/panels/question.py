"""A question in place, before a step that cannot be taken back."""

from collections.abc import Callable

import ipywidgets as widgets

from workbench.panels.panel import Panel
from workbench.panels.pieces import Text, button, reveal, row, styled


class Question(widgets.VBox):
    """It takes no room until it is asked."""

    def __init__(self, panel: Panel) -> None:
        self.words, self.yes_button, self.no_button = Text(), button("", primary=True), button("Not now")
        super().__init__([self.words, styled(row(self.yes_button, self.no_button), "wb-tight")])
        styled(self, "wb-notice")
        self._then: Callable[[], object] | None = None
        self.withdraw()
        panel.on(self.yes_button, self._agree)
        panel.on(self.no_button, self.withdraw)

    @property
    def is_open(self) -> bool:
        return self._then is not None

    def ask(self, paragraphs: list[str], yes: str, then: Callable[[], object]) -> None:
        self.words.show(*paragraphs)
        self.yes_button.description, self._then = yes, then
        reveal(self, True)
        self.no_button.focus()

    def withdraw(self) -> None:
        self._then = None
        reveal(self, False)

    def _agree(self) -> None:
        then = self._then
        self.withdraw()
        if then is not None:
            then()
