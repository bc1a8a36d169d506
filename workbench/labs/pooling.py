"""A class's results, from the lines that its students hand in."""

import json
import math
import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

import pandas as pd
import xarray as xr

from workbench.errors import WorkbenchError
from workbench.labs.course import LABS
from workbench.results.report import Report
from workbench.results.result import Result, stamp
from workbench.validate import counted, listing

if TYPE_CHECKING:
    from workbench.plots.figure import Figure

_OPENING = re.compile(r"lab\s+\d+\s+seed[^\]\n]*\]?")
_WHOLE = re.compile(r"lab\s+(\d)\s+seed\s+(\d{1,19}):((?:\s+-?\d+(?:\.\d+)?(?:e[+-]\d+)?)+)\]")


class ClassResults(Result, kind="class_results"):
    """``ds`` has each student's ``value``, by ``seed`` and ``step``."""

    def to_frame(self) -> pd.DataFrame:
        """One row for each student."""
        table = self.ds["value"].to_pandas().rename(columns=lambda step: step.replace("\n", " "))
        return table.rename_axis(columns=None).reset_index()

    def plot(self) -> "Figure":
        """One line for each student, and the median of the class."""
        from workbench.plots.classroom import plot_class

        attrs = self.ds.attrs
        return plot_class(self.ds, json.loads(attrs["landmark"]), json.loads(attrs["logarithmic"]))

    def summary(self) -> Report:
        table = self.to_frame().drop(columns="seed").agg(["min", "median", "max"]).T
        title = f"{self.ds.attrs['title']}, {counted(self.ds.sizes['seed'], 'student')}"
        return Report(title, [f"{self.ds.attrs['quantity']}:", table], self.notes)


def pool(lines: str | Iterable[str]) -> ClassResults:
    """Pool the lines that students get from ``lab.result()``.

    Parameters
    ----------
    lines : str or list of str
        As pasted from a chat or a shared page. Names and other text around the lines are passed over.

    Examples
    --------
    >>> results = wb.labs.pool("Mine: [lab 3 seed 11: 5200 0.02], and mine: [lab 3 seed 12: 870 0.4]")
    >>> results.to_frame()["On fresh rows"].tolist()
    [0.02, 0.4]
    """
    text = "\n".join(map(str, lines)) if pd.api.types.is_list_like(lines) else str(lines)
    handed_in = [_read(line) for line in _OPENING.findall(text)]
    if not handed_in:
        raise WorkbenchError("Found no result. Paste the lines from lab.result(), such as [lab 3 seed 11: 5200 0.02].")
    numbers = sorted({number for number, _, _ in handed_in})
    if len(numbers) > 1:
        raise WorkbenchError(f"These lines come from labs {listing(numbers)}. Pool one lab at a time.")
    lab, values = LABS[numbers[0]], {seed: each for _, seed, each in handed_in}
    seeds = pd.Index([seed for _, seed, _ in handed_in])
    notes = [f"Seed {seed} came more than once. Its last line counts." for seed in seeds[seeds.duplicated()].unique()]
    about = {"quantity": lab.quantity, "landmark": lab.landmark, "logarithmic": lab.logarithmic}
    return ClassResults(
        xr.Dataset(
            {"value": (("seed", "step"), list(values.values()))},
            {"seed": list(values), "step": list(lab.pooled.values())},
            stamp(title=f"Lab {lab.number}: {lab.title}", **about, notes=notes),
        )
    )


def _read(line: str) -> tuple[int, int, list[float]]:
    if (match := _WHOLE.fullmatch(line)) and (lab := LABS.get(int(match[1]))):
        values, lowest = [float(word) for word in match[3].split()], 0 if lab.logarithmic else -math.inf
        if len(values) == len(lab.pooled) and all(lowest < value < math.inf for value in values):
            return lab.number, int(match[2]), values
    raise WorkbenchError(f"The line {line!r} is cut short or altered. Remove it, or ask for it again.")
