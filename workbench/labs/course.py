"""The four labs."""

from typing import Any

from workbench.errors import WorkbenchError
from workbench.labs.double_dipping import DoubleDipping
from workbench.labs.lab import Lab
from workbench.labs.mini_study import MiniStudy
from workbench.labs.overfitting import Overfitting
from workbench.labs.partials import Partials
from workbench.validate import check_integer, check_seed

LABS: dict[int, type[Lab]] = {lab.number: lab for lab in (Partials, Overfitting, DoubleDipping, MiniStudy)}


def start(number: int, seed: Any) -> Lab:
    """Begin a lab, with the data that belong to one student's seed.

    Parameters
    ----------
    number : {1, 2, 3, 4}
    seed : int
        Any whole number that no one else in the class has.

    Returns
    -------
    Lab
        Its ``check(exercise, answer)`` judges an answer, ``hint(exercise)`` helps, and ``result()`` is the line
        to hand in.

    Examples
    --------
    >>> lab = wb.labs.start(1, seed=7)
    >>> lab.check(1, lab.data["gloomy"].corr(lab.data["irritable"]))
    ✓ Exercise 1: correct
    Gloomy people tend to be irritable. This number cannot say why.
    >>> lab.check(1, 0.99).correct
    False
    """
    if seed is ...:
        raise WorkbenchError("Put a whole number of your own in place of the three dots, as in my_seed = 4817.")
    return LABS[check_integer("The lab's number", number, 1, len(LABS))](check_seed(seed))
