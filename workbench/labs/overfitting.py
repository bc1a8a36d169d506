"""Lab 2: bias, variance and p/n."""

from typing import Any, ClassVar

import pandas as pd

from workbench.labs.answers import expect_choice, expect_name, expect_number
from workbench.labs.lab import Lab, exercise
from workbench.networks.full import Full
from workbench.networks.network import explore
from workbench.prediction.theil import theil
from workbench.samples import datasets

_TWO_DECIMALS = 0.011


def _error(train: pd.DataFrame, test: pd.DataFrame, part: str = "mse") -> float:
    return float(theil(test, explore(train, Full()).predict(test)).ds[part].mean())


class Overfitting(Lab):
    """``small``, ``large`` and ``new`` are 50, 500 and 1,000 different people's answers to the BFI."""

    number, title = 2, "Bias, variance and p/n"
    pooled: ClassVar = {
        2: "Fitted to 50,\ntested on the same",
        3: "Fitted to 50,\ntested on new people",
        5: "Fitted to 500,\ntested on new people",
    }
    quantity = "Mean squared error"

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        rows = self._shuffled(datasets.bfi())
        self.small, self.large, self.new = rows[:50], rows[50:550], rows[550:1550]

    @exercise(
        hint="small.shape gives the numbers of rows and of columns. p counts the items.",
        lesson="Each item is predicted from 24 others. That, and not the 300 edges, is what 50 people must pay for.",
    )
    def ratio(self, answer: Any) -> None:
        slips = {"That counts the 300 edges. p is the number of items.": 6, "That is n / p.": 2}
        expect_number(answer, 0.5, 0.001, slips)

    @exercise(
        hint="Subtract the predictions from the answers, square, and take .mean().mean(): by item, then over items.",
        lesson="This is the training error. The network has seen these people, so it flatters.",
    )
    def training_error(self, answer: Any) -> None:
        right = _error(self.small, self.small)
        slips = {"Square the errors before you average them.": 0, "That is the root of the MSE.": right**0.5}
        expect_number(answer, right, _TWO_DECIMALS, slips)

    @exercise(
        hint="Keep the network of the 50, and call its predict on new.",
        lesson="This is the test error. The gap between the two is overfitting.",
    )
    def test_error(self, answer: Any) -> None:
        slips = {
            "That is the training error again. Predict the new people.": _error(self.small, self.small),
            "You fitted a network to the new people. Use the network of the 50.": _error(self.new, self.new),
        }
        expect_number(answer, _error(self.small, self.new), _TWO_DECIMALS, slips)

    @exercise(
        hint="parts.ds.u_v has one share for each item. Take their .mean().",
        lesson="The predictions swing further than their accuracy warrants. That is variance.",
    )
    def variance(self, answer: Any) -> None:
        slips = {f"That is {part}.": _error(self.small, self.new, part) for part in ("u_b", "u_m")}
        expect_number(answer, _error(self.small, self.new, "u_v"), _TWO_DECIMALS, slips)

    @exercise(
        hint="Fit wb.explore(large, wb.Full()), then do as in exercise 3.",
        lesson="The same 300 edges, with none removed or shrunk, now predict far better. Only p/n changed.",
    )
    def more_people(self, answer: Any) -> None:
        slips = {
            "That is the network of the 50. Fit a new one to large.": _error(self.small, self.new),
            "That is the training error. Predict the new people.": _error(self.large, self.large),
        }
        expect_number(answer, _error(self.large, self.new), _TWO_DECIMALS, slips)

    @exercise(
        hint='Look for the lowest MSE, or sort error.ds.mse.mean("method").to_series().',
        lesson="It has a near twin among the items. What the items are matters far more than the method.",
    )
    def best_predicted(self, answer: Any) -> None:
        # Methods and folds move an item's error a little, so any near the least is right.
        errors = 1 / explore(self.large, Full()).ds["precision"].to_pandas().to_numpy().diagonal()
        expect_name(answer, self.large.columns[errors < errors.min() + 0.06], self.large.columns)

    @exercise(
        hint="Compare the two rows of the table: first their u_m, then their mse.",
        lesson="U_m says whether a rescaling could improve the predictions. The MSE says whether they are good.",
    )
    def meaning(self, answer: Any) -> None:
        expect_choice(
            answer,
            "b",
            a="Guessing the mean has a U_m near 1 too, and it predicts worse.",
            c="Overfitting shows as U_v, and lowers U_m.",
        )
