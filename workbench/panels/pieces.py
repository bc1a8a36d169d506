"""Small widgets that the panels share. Whatever text they are given stays text."""

from base64 import b64encode
from collections.abc import Iterable
from html import escape
from typing import Any

import ipywidgets as widgets

from workbench.panels.still import png
from workbench.plots.figure import Figure
from workbench.results.report import Report, Reported
from workbench.validate import check_choice


def styled(widget: Any, *classes: str) -> Any:
    for name in classes:
        widget.add_class(name)
    return widget


def reveal(widget: Any, visible: object) -> None:
    widget.layout.display = None if visible else "none"


def row(*children: Any) -> widgets.HBox:
    """Controls in a line that wraps."""
    return styled(widgets.HBox(children), "wb-row")


def columns(*children: Any) -> widgets.HBox:
    """Equal columns, which stack in a narrow window."""
    return styled(widgets.HBox(children), "wb-columns")


def button(words: str, primary: bool = False) -> widgets.Button:
    return styled(widgets.Button(description=words), *["wb-primary"] * primary)


def checkbox(words: str, value: bool = False, meaning: str | None = None) -> widgets.Checkbox:
    return widgets.Checkbox(bool(value), description=words, indent=False, tooltip=meaning)


def tabs(options: dict[str, Any]) -> widgets.ToggleButtons:
    """A choice of views, from words to values."""
    return widgets.ToggleButtons(options=list(options.items()))


def offer(control: Any, options: Iterable[Any]) -> None:
    """Give a control other options, and keep its value if that is among them."""
    before, options = control.value, tuple(options)
    if options != tuple(control.options):
        control.options = options
        if values := _values(control):
            control.value = before if before in values else values[0]


def choose(control: Any, name: str, value: object) -> None:
    """Set a control from code, or refuse with the choices."""
    check_choice(name, value, _values(control))
    control.value = value


def _values(control: Any) -> list[Any]:
    return [option[1] if isinstance(option, tuple) else option for option in control.options]


class Text(widgets.HTML):
    """Paragraphs, or a report. It takes no room while it is empty.

    ``kind`` is ``"plain"``, ``"hint"`` (quiet), ``"notice"`` (boxed) or ``"error"`` (boxed, and announced).
    """

    def __init__(self, *content: str | Report | Reported | None, kind: str = "plain") -> None:
        super().__init__()
        styled(self, "wb-text", f"wb-{kind}")
        self._role = {"error": "alert", "notice": "status"}.get(kind, "none")
        self.show(*content)

    def show(self, *content: str | Report | Reported | None) -> None:
        parts = [part.summary() if isinstance(part, Reported) else part for part in content if part]
        self.text = "\n".join(part if isinstance(part, str) else part.text() for part in parts)
        markup = "".join(f"<p>{escape(part)}</p>" if isinstance(part, str) else part.html() for part in parts)
        self.value = f'<div role="{self._role}">{markup}</div>'
        reveal(self, parts)


class Picture(widgets.HTML):
    """A figure. It takes no room while it has none."""

    def __init__(self) -> None:
        super().__init__()
        self.add_class("wb-picture")
        self.show(None)

    def show(self, figure: Figure | None, description: str = "") -> None:
        """``description`` is for screen readers."""
        self.figure = figure
        if figure is not None:
            source = f"data:image/png;base64,{b64encode(png(figure, 144)).decode()}"
            self.value = f'<img src="{source}" alt="{escape(description)}" width="{96 * figure.get_figwidth():.0f}">'
        reveal(self, figure is not None)
