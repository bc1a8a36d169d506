"""Judging the kinds of answer that exercises ask for. A judge returns nothing, or raises ``Wrong``."""

import math
from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np

from workbench.errors import WorkbenchError
from workbench.hypotheses.hypothesis import Hypothesis
from workbench.hypotheses.language import parse_hypotheses


class Wrong(Exception):
    """What to tell the student. It never gives the answer away."""


def as_number(answer: Any) -> float:
    try:
        number = float(np.asarray(answer).item())
    except (TypeError, ValueError, OverflowError):
        raise Wrong("The answer is one number, written with a decimal point, such as 0.25.") from None
    if not math.isfinite(number):
        raise Wrong("The answer is a finite number.")
    return number


def expect_number(
    answer: Any, right: float, within: float, slips: Mapping[str, float] | None = None, *, ratio: bool = False
) -> None:
    """``slips`` maps advice to the value that a common mistake gives. With ``ratio``, ``within`` is a share."""
    number = as_number(answer)

    def near(value: float) -> bool:
        return abs(number - value) <= within * (abs(value) if ratio else 1)

    if not near(right):
        advice = (advice for advice, value in (slips or {}).items() if near(value))
        raise Wrong(next(advice, f"{number:g} is not it."))


def expect_name(answer: Any, right: Collection[str], known: Collection[str]) -> None:
    name = _word(answer)
    if name not in map(_word, known):
        raise Wrong(f'The answer is the name of an item, in quotes, such as "{next(iter(known))}".')
    if name not in map(_word, right):
        raise Wrong("Another item is ahead of that one.")


def expect_choice(answer: Any, right: str, **objections: str) -> None:
    """``objections`` says what is wrong with each other letter."""
    if (letter := _word(answer)) != right:
        letters = ", ".join(f'"{each}"' for each in sorted([right, *objections]))
        raise Wrong(objections.get(letter, f"The answer is one letter, in quotes: {letters}."))


def as_hypothesis(answer: Any, nodes: Sequence[str]) -> Hypothesis:
    try:
        first, *others = parse_hypotheses(answer, list(nodes))
    except WorkbenchError as error:
        raise Wrong(str(error)) from None
    if others:
        raise Wrong("That is several rival hypotheses. Write one, and join its parts with &.")
    return first


def _word(answer: Any) -> str:
    return str(answer).strip(" ()").casefold()
