"""What every lab is: one student's data, and exercises that judge answers against those data."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from workbench.labs.answers import Wrong, as_number
from workbench.results.report import Report, Reported
from workbench.samples.sample import Sample
from workbench.validate import check_integer, listing

Judge = Callable[[Any, Any], None]


@dataclass(frozen=True)
class Exercise:
    judge: Judge
    hint: str
    lesson: str  # shown with a right answer


def exercise(hint: str, lesson: str) -> Callable[[Judge], Exercise]:
    """Make a lab's method its next exercise. The method raises ``Wrong`` unless the answer is right."""
    return lambda judge: Exercise(judge, hint, lesson)


@dataclass(frozen=True, repr=False)
class Feedback(Reported):
    """True if the answer was right."""

    correct: bool
    report: Report

    def __bool__(self) -> bool:
        return self.correct

    def summary(self) -> Report:
        return self.report


class Lab(Reported):
    """One student's run of a lab. ``wb.labs.start`` makes it."""

    number: ClassVar[int]
    title: ClassVar[str]
    # What a class pools: the answers to these exercises, which are all one quantity, around a line that is named.
    pooled: ClassVar[dict[int, str]]
    quantity: ClassVar[str]
    landmark: ClassVar[tuple[float, str] | None] = None
    logarithmic: ClassVar[bool] = False

    def __init__(self, seed: int) -> None:
        self.seed = seed
        self._exercises = [value for value in vars(type(self)).values() if isinstance(value, Exercise)]
        self._solved: dict[int, Any] = {}

    def check(self, number: int, answer: Any) -> Feedback:
        """Say whether an answer is right for this student's data, and if not, what to try."""
        asked = self._exercise(number)
        self._solved.pop(number, None)
        if answer is ... or answer is None or (isinstance(answer, str) and not answer.strip()):
            advice = f"Put your answer in place of the three dots. For help, run lab.hint({number})."
            return Feedback(False, Report(f"Exercise {number}: no answer yet", [advice]))
        try:
            asked.judge(self, answer)
        except Wrong as wrong:
            return Feedback(False, Report(f"✗ Exercise {number}: not yet", [str(wrong), f"Hint: {asked.hint}"]))
        self._solved[number] = answer
        return Feedback(True, Report(f"✓ Exercise {number}: correct", [asked.lesson]))

    def hint(self, number: int) -> Feedback:
        """A nudge, which is not the answer."""
        return Feedback(False, Report(f"Hint for exercise {number}", [self._exercise(number).hint]))

    def result(self) -> str:
        """One line for the teacher, who pools the class's lines with ``wb.labs.pool``."""
        if unsolved := [number for number in self.pooled if number not in self._solved]:
            return f"Nothing to hand in yet. Still to solve and check: exercise {listing(unsolved)}."
        values = " ".join(f"{as_number(self._solved[number]):.3g}" for number in self.pooled)
        return f"[lab {self.number} seed {self.seed}: {values}]"

    def summary(self) -> Report:
        progress = f"Seed {self.seed}. {len(self._solved)} of {len(self._exercises)} exercises are solved."
        return Report(f"Lab {self.number}: {self.title}", [progress])

    def _exercise(self, number: int) -> Exercise:
        return self._exercises[check_integer("The exercise's number", number, 1, len(self._exercises)) - 1]

    def _earlier(self, number: int) -> Any:
        """The right answer that this student gave to an exercise on which another builds."""
        if number not in self._solved:
            raise Wrong(f"This builds on exercise {number}. Solve and check that one first.")
        return self._solved[number]

    def _shuffled(self, sample: Sample) -> pd.DataFrame:
        """The complete rows, in this student's own order, which is the same on every machine."""
        rows = sample.frame.dropna()
        return rows.iloc[np.argsort(np.random.PCG64(self.seed).random_raw(len(rows)))].reset_index(drop=True)

    def _noise(self, rows: int, columns: list[str]) -> pd.DataFrame:
        return pd.DataFrame(np.random.default_rng(self.seed).standard_normal((rows, len(columns))), columns=columns)
