"""Lab 1: partial against ordinary correlation."""

from typing import Any, ClassVar

import pandas as pd

from workbench.labs.answers import expect_choice, expect_name, expect_number
from workbench.labs.lab import Lab, exercise
from workbench.networks.full import Full
from workbench.networks.network import explore
from workbench.samples import datasets

_ITEMS = ["sad", "gloomy", "unhappy", "angry", "irritable", "grouchy", "tired", "sleepy"]
_PEOPLE = 300
_TWO_DECIMALS = 0.011


def _partial(frame: pd.DataFrame, node: str, other: str) -> float:
    return float(explore(frame, Full()).ds["partial"].loc[node, other])


class Partials(Lab):
    """``data`` is 300 people's ratings of eight moods, and ``applicants`` a simulated admission."""

    number, title = 1, "Partial against ordinary correlation"
    pooled: ClassVar = {1: "Nothing held constant", 2: "grouchy held constant", 3: "All six others held constant"}
    quantity, landmark = "Correlation of gloomy and irritable", (0, "no association")

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.data = self._shuffled(datasets.mood())[_ITEMS].head(_PEOPLE)
        self.applicants = self._noise(_PEOPLE, ["talent", "effort", "grade"])
        self.applicants["grade"] = self.applicants @ [1, 1, 0.7]

    @property
    def _ordinary(self) -> float:
        return self.data["gloomy"].corr(self.data["irritable"])

    @property
    def _given_grouchy(self) -> float:
        return _partial(self.data[["gloomy", "irritable", "grouchy"]], "gloomy", "irritable")

    @exercise(
        hint='Find the row "gloomy" and the column "irritable" in the table, or use data["x"].corr(data["y"]).',
        lesson="Gloomy people tend to be irritable. This number cannot say why.",
    )
    def ordinary(self, answer: Any) -> None:
        expect_number(answer, self._ordinary, _TWO_DECIMALS, {"That is its square.": self._ordinary**2})

    @exercise(
        hint='Make the leftover of "irritable" as that of "gloomy" was made, and correlate the two leftovers.',
        lesson="A partial correlation is the correlation of what is left of two items.",
    )
    def by_residuals(self, answer: Any) -> None:
        spread = (1 - self.data["irritable"].corr(self.data["grouchy"]) ** 2) ** 0.5
        slips = {
            "That is the ordinary correlation again.": self._ordinary,
            "You took grouchy out of gloomy alone. Take it out of irritable too.": self._given_grouchy * spread,
        }
        expect_number(answer, self._given_grouchy, 0.006, slips)

    @exercise(
        hint='network.ds.partial.loc["x", "y"] is the edge between x and y.',
        lesson="Every edge of a network holds all the other items constant.",
    )
    def in_the_network(self, answer: Any) -> None:
        slips = {
            "That is the ordinary correlation.": self._ordinary,
            "That holds only grouchy constant. The network holds all six other items constant.": self._given_grouchy,
        }
        expect_number(answer, _partial(self.data, "gloomy", "irritable"), _TWO_DECIMALS, slips)

    @exercise(
        hint='Follow the thickest line from irritable, or sort network.ds.partial.loc["irritable"].to_series().',
        lesson="Items that mean nearly the same share the thickest edges.",
    )
    def closest_neighbour(self, answer: Any) -> None:
        edges = explore(self.data, Full()).ds["partial"].loc["irritable"].to_series().drop("irritable")
        expect_name(answer, edges.index[edges > edges.max() - 0.02], _ITEMS)

    @exercise(
        hint="Fit wb.explore(applicants, wb.Full()), and read the edge as in exercise 3.",
        lesson="Holding a common effect constant makes an association between its causes.",
    )
    def collider(self, answer: Any) -> None:
        right = _partial(self.applicants, "talent", "effort")
        slips = {
            "That is the ordinary correlation.": self.applicants["talent"].corr(self.applicants["effort"]),
            "Look at the sign.": -right,
        }
        expect_number(answer, right, _TWO_DECIMALS, slips)

    @exercise(
        hint="Think of what happened to gloomy and irritable, and to talent and effort.",
        lesson="An edge belongs to a set of items. Add or remove an item, and it may change, vanish or appear.",
    )
    def meaning(self, answer: Any) -> None:
        expect_choice(
            answer,
            "c",
            a="Talent and effort share an edge, and neither causes the other.",
            b="That describes an ordinary correlation. Talent and effort have none, and yet they share an edge.",
        )
