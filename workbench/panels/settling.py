"""Turning what reading refused into a question, and its answer into an option."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import ipywidgets as widgets

from workbench.errors import WorkbenchError
from workbench.panels.panel import Panel
from workbench.panels.pieces import Text, button, reveal, row, styled
from workbench.panels.wording import plain
from workbench.samples.ambiguity import Ambiguous
from workbench.samples.checks import FEWEST_ROWS
from workbench.validate import check_integer, listing

Options = dict[str, Any]

_QUESTIONS = {
    "missing_codes": "Does {candidates} mean that there is no answer?",
    "levels": "Click the answers in order, from lowest to highest.",
    "items": "Leave out {columns}?",
    "n": "How many people is this matrix based on?",
    "where": "Which rows should be used?",
    "cluster": "Keep all the rows, with each person as a cluster?",
    "sheet": "Which table holds the data?",
    "decimal": "Which sign marks the decimals?",
    "separator": "What separates the columns?",
    "encoding": "Which alphabet is the file in?",
    "triangle": "Which half of the matrix should be read?",
    "diagonal": "What is on the matrix's diagonal?",
    "number_repeats": "Some columns share a name. Number them?",
}
_WORDS = {
    ",": "Comma", ".": "Point", ";": "Semicolon", "\t": "Tab", " ": "Space", "|": "Bar",
    "cp1250": "Central European", "cp1251": "Cyrillic", "mac_roman": "Western (older Macs)",
    "shift_jis": "Japanese", "gbk": "Chinese",
    "lower": "The lower", "upper": "The upper", "variances": "Variances", "ignore": "Reliabilities or SDs",
}  # fmt: skip


def answers(refusal: Ambiguous, options: Options) -> dict[str, Options]:
    """The options that would settle a refusal, by the words on their buttons."""
    option, candidates = refusal.option, refusal.candidates
    if option == "missing_codes":
        given = options.get(option)
        offered = {
            "Yes, in every column": with_codes(given, ["*"], candidates),
            "Yes, in those columns only": with_codes(given, refusal.columns, candidates),
        }
        if not any(isinstance(code, str) for code in candidates):
            offered["No, that is a real answer"] = with_codes(given, refusal.columns, [])
        return {words: {option: codes} for words, codes in offered.items()}
    if option == "items":
        return {"Yes, leave out": {option: candidates}}
    if option in ("cluster", "number_repeats"):
        return {"Yes": {option: candidates[0]}}
    if option == "where":
        rows = {", ".join(f"{name} is {value}" for name, value in rows.items()): rows for rows in candidates}
        offered = {words: {option: options.get(option, {}) | chosen} for words, chosen in rows.items()}
        return offered | {"All, with each person as a cluster": {"cluster": refusal.columns[0]}}
    if option in ("levels", "n"):
        return {}
    return {
        (str(value) if option == "sheet" else _WORDS.get(value, str(value))): {option: value} for value in candidates
    }


def with_codes(given: Any, columns: list[str], codes: list[Any]) -> Any:
    by_column = dict(given) if isinstance(given, Mapping) else {} if given is None else {"*": list(given)}
    by_column |= {name: codes and [*by_column.get(name, []), *codes] for name in columns}
    return by_column["*"] if list(by_column) == ["*"] else by_column


def with_levels(given: Any, columns: list[str], order: list[str]) -> Options:
    by_column = isinstance(given, Mapping) and not any(isinstance(value, int | float) for value in given.values())
    earlier = dict(given) if by_column else {} if given is None else {"*": given}
    return {"levels": earlier | dict.fromkeys(columns, order)}


class Settler(widgets.VBox):
    """Asks about one refusal at a time. ``buttons`` are its answers, by their words."""

    def __init__(self, panel: Panel) -> None:
        super().__init__()
        styled(self, "wb-notice", "wb-settle")
        self._panel = panel
        self.question, self.reason = styled(Text(), "wb-lead"), Text()
        self.n_control = widgets.IntText(description="People")
        self.columns_control = styled(widgets.SelectMultiple(description="Items", rows=10), "wb-list")
        self._answers = styled(row(), "wb-tight")
        self.children = [self.reason, self.question, self.n_control, self.columns_control, self._answers]
        self.buttons: dict[str, widgets.Button] = {}
        self.withdraw()

    def withdraw(self) -> None:
        self._show("", {})

    def ask(
        self, refusal: WorkbenchError, columns: list[str], options: Options, retry: Callable[[Options], object]
    ) -> None:
        """``retry`` is given the options to add. The user may choose the items from ``columns``, if there are any."""
        self._retry, self.columns_control.options = retry, columns
        # What follows the cause is the remedy in code, and here the buttons take its place.
        cause, stop, _ = str(refusal).partition(". ")
        self.reason.show(cause + stop if isinstance(refusal, Ambiguous) else plain(str(refusal)))
        if not isinstance(refusal, Ambiguous):
            self._ask_for_items()
        elif refusal.option == "levels":
            self._ask_for_order(refusal, options, [])
        elif refusal.option == "n":
            self._show(_QUESTIONS["n"], {"Read the matrix": self._give_n}, self.n_control)
        else:
            names = {"candidates": listing(refusal.candidates), "columns": listing(refusal.columns)}
            question = _QUESTIONS.get(refusal.option, "Which should it be?").format(**names)
            offered = {words: partial(retry, added) for words, added in answers(refusal, options).items()}
            self._show(question, offered | (self._own_choice() if refusal.option in ("items", "missing_codes") else {}))

    def _give_n(self) -> None:
        # Checked here so that the question stays. After a refusal by ``read``, it would be which items to use.
        self._retry({"n": check_integer("The number of people", self.n_control.value, FEWEST_ROWS)})

    def _own_choice(self) -> dict[str, Callable[[], object]]:
        return {"Let me choose the items": self._ask_for_items} if self.columns_control.options else {}

    def _ask_for_items(self) -> None:
        use = {"Use these items": lambda: self._retry({"items": list(self.columns_control.value)})}
        self._show("Which columns are the items? Hold Shift or Ctrl to choose several.", use, self.columns_control)

    def _ask_for_order(self, refusal: Ambiguous, options: Options, order: list[str]) -> None:
        step = partial(self._ask_for_order, refusal, options)
        offered: dict[str, Callable[[], object]] = {
            f"“{text}”": partial(step, [*order, text]) for text in refusal.candidates if text not in order
        }
        if len(order) > 1:
            added = with_levels(options.get("levels"), refusal.columns, order)
            if rest := [text for text in refusal.candidates if text not in order]:
                added["missing_codes"] = with_codes(options.get("missing_codes"), refusal.columns, rest)
            offered["Done; the rest mean no answer" if rest else "Use this order"] = partial(self._retry, added)
        offered |= {"Start again": partial(step, [])} if order else self._own_choice()
        self._show(f"{_QUESTIONS['levels']} {' < '.join(order)}", offered)

    def _show(self, question: str, offered: Mapping[str, Callable[[], object]], control: Any = None) -> None:
        self.question.show(question)
        for each in (self.n_control, self.columns_control):
            reveal(each, each is control)
        old, handlers = self.buttons, {**offered, "Cancel": self.withdraw} if offered else {}
        self.buttons = {words: button(words) for words in handlers}
        for words, handler in handlers.items():
            self._panel.on(self.buttons[words], handler)
        self._answers.children = list(self.buttons.values())
        reveal(self, offered)
        for each in old.values():
            each.close()
