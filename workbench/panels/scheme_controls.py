"""The controls that choose how rows are divided for cross-validation."""

import re
from typing import Any

import ipywidgets as widgets
import numpy as np

from workbench.errors import WorkbenchError
from workbench.panels.pieces import reveal, styled
from workbench.prediction.schemes import Holdout, KFold, LeaveOneOut, Scheme

SCHEMES = {"K folds": KFold, "Leave one out": LeaveOneOut, "Holdout (learning curves)": Holdout}
_CURVE_POINTS = 6


class SchemeControls(widgets.HBox):
    """Reading ``scheme`` checks what was typed."""

    def __init__(self) -> None:
        self.kind = widgets.Dropdown(options=list(SCHEMES.items()), description="Scheme")
        self.k = widgets.IntText(KFold().k, description="Folds")
        self.train = widgets.Text(description="Training rows", placeholder="all the others")
        self.test = widgets.IntText(Holdout().test, description="Test rows")
        self.repeats = widgets.IntText(100, description="Repeats", step=50)
        super().__init__([self.kind, self.k, self.train, self.test, self.repeats])
        styled(self, "wb-row")
        self._suggested = ""
        self.kind.observe(self._reveal, "value")
        self._reveal()

    @property
    def scheme(self) -> Scheme:
        if self.kind.value is Holdout:
            return Holdout(_sizes(self.train.value), self.test.value, self.repeats.value)
        return KFold(self.k.value) if self.kind.value is KFold else LeaveOneOut()

    @scheme.setter
    def scheme(self, scheme: Scheme) -> None:
        if type(scheme) not in SCHEMES.values():
            raise WorkbenchError(f"{scheme!r} is not a scheme. Use wb.KFold(10), wb.LeaveOneOut() or wb.Holdout().")
        self.kind.value = type(scheme)
        if isinstance(scheme, KFold):
            self.k.value = scheme.k
        elif isinstance(scheme, Holdout):
            self.train.value = ", ".join(map(str, np.ravel(scheme.train or [])))
            self.test.value, self.repeats.value = scheme.test, scheme.repeats

    def suggest_sizes(self, n: int, p: int, polychoric: bool) -> None:
        """Fill in training sizes that suit ``n`` rows of ``p`` items, unless the user has set some."""
        if self.train.value == self._suggested and (self._suggested or self.kind.value is not Holdout):
            # The polychoric matrix of a few rows is seldom positive definite.
            low, high = (20 if polychoric else 2) * p + 10, n - Holdout().test
            sizes: Any = np.unique(np.geomspace(low, high, _CURVE_POINTS).round() // 10 * 10) if high > low else []
            self.train.value = self._suggested = ", ".join(f"{size:.0f}" for size in sizes)

    def _reveal(self, _: object = None) -> None:
        reveal(self.k, self.kind.value is KFold)
        for control in (self.train, self.test, self.repeats):
            reveal(control, self.kind.value is Holdout)


def _sizes(text: str) -> list[int] | None:
    words = re.findall(r"[^\s,;]+", text)
    if not all(re.fullmatch(r"[1-9]\d{0,8}", word) for word in words):
        raise WorkbenchError(f"Training rows are whole numbers with commas between, such as 100, 1000; not {text!r}.")
    return [int(word) for word in words] or None
