"""The one place that knows which estimate suits which data."""

from dataclasses import dataclass

import numpy as np

from workbench.stats.estimate import Estimate
from workbench.stats.incomplete import Incomplete
from workbench.stats.latent import Latent
from workbench.stats.pearson import Pearson
from workbench.stats.rows import Rows
from workbench.stats.spearman import Spearman


@dataclass(frozen=True)
class Estimator:
    """Turns rows into an estimate, or raises ``Unfittable``. Small enough to send to a worker."""

    correlation: str = "pearson"
    robust: bool = True

    def __call__(self, rows: Rows) -> Estimate:
        if self.correlation == "polychoric":
            return Latent(rows, self.robust)
        if self.correlation == "spearman":
            return Spearman(rows, self._pearson)
        return self._pearson(rows)

    def _pearson(self, rows: Rows) -> Pearson | Incomplete:
        return (Incomplete if np.isnan(rows.values.sum()) else Pearson)(rows, self.robust)
