"""The one place that knows which estimate suits which data."""

from dataclasses import dataclass

from workbench.stats.estimate import Estimate
from workbench.stats.pearson import Pearson
from workbench.stats.rows import Rows


@dataclass(frozen=True)
class Estimator:
    """Turns rows into an estimate, or raises ``Unfittable``. Small enough to send to a worker."""

    correlation: str = "pearson"
    robust: bool = True

    def __call__(self, rows: Rows) -> Estimate:
        return Pearson(rows, self.robust)
