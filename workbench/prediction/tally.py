"""Running totals of one cross-validation. They do not grow with the number of trials."""

import numpy as np

from workbench.errors import Unfittable
from workbench.prediction.folds import Batch, Tested
from workbench.stats.arrays import Floats, Ints
from workbench.stats.theil import PARTS, observed_mean, ratio

_KEPT_ROWS = 1000  # of holdout trials, for the actual-against-predicted plot


class Tally:
    def __init__(self, units: Ints, methods: int) -> None:
        self.kept: list[Tested] = []
        self.failures, self.cause, self.trials = 0, "", 0
        self._units = units
        self._errors, self._answers = np.zeros((units.max() + 1, methods)), np.zeros(units.max() + 1)
        self._sums: dict[str, Floats] = {}
        self._counts: dict[str, Floats] = {}

    def add(self, batch: Batch) -> None:
        self.failures += len(batch.failures)
        self.cause = next(iter(batch.failures), self.cause)
        for tested in batch.tested:
            units = self._units[tested.positions]
            np.add.at(self._errors, units, np.nansum((tested.actual - tested.predicted) ** 2, axis=2).T)
            np.add.at(self._answers, units, np.sum(~np.isnan(tested.actual), axis=1))
            if not batch.trials or len(self.kept) * len(units) < _KEPT_ROWS:
                self.kept.append(tested)
        for trial in batch.trials:
            self._add_trial(trial)

    def _add_trial(self, trial: dict[str, Floats]) -> None:
        self.trials += 1
        overall = observed_mean(trial["mse"], axis=1)
        spreads = {"overall": overall, "products": np.outer(overall, overall), "squares": trial["log_likelihood"] ** 2}
        for name, values in (trial | spreads).items():
            seen = ~np.isnan(values)
            self._sums[name] = self._sums.get(name, 0) + np.where(seen, values, 0)
            self._counts[name] = self._counts.get(name, 0) + seen

    def check(self, size: int | None = None) -> None:
        if not self.kept:
            which, remedy = (f" of {size:,} rows", " Or train on more rows.") if size else ("", "")
            raise Unfittable(f"No training set{which} could be fitted. {self.cause}{remedy}")

    def measures(self) -> dict[str, Floats]:
        """Holdout trials are decomposed one by one and averaged; folds are pooled and then decomposed."""
        covariance = self._covariance_over_units()
        if self.trials:
            means = {name: ratio(total, self._counts[name]) for name, total in self._sums.items()}
            overall, bessel = means.pop("overall"), self.trials / max(self.trials - 1, 1)
            between = (means.pop("products") - np.outer(overall, overall)) * bessel
            covariance += between / self.trials
            means["mse_sd"] = _root(between.diagonal())
            means["log_likelihood_sd"] = _root((means.pop("squares") - means["log_likelihood"] ** 2) * bessel)
        else:
            means = self._pooled()
        variance = covariance.diagonal()
        paired = variance[:, None] + variance - 2 * covariance
        return means | {"mse_se": _root(variance), "difference_se": _root(paired)}

    def _pooled(self) -> dict[str, Floats]:
        """A few nodes at a time, so that a large sample's predictions are not copied all at once."""
        p, step = self.kept[0].actual.shape[1], 2**18 // len(self._units)
        step = step if step >= 16 else 1  # NumPy sums one column far faster than a few
        blocks = [Tested.join(self.kept, slice(start, start + step)).measures() for start in range(0, p, step)]
        by_node = (*PARTS, "baseline")
        return blocks[0] | {name: np.concatenate([block[name] for block in blocks], axis=-1) for name in by_node}

    def _covariance_over_units(self) -> Floats:
        """Of the methods' mean errors, with each person or cluster counted once however often it was tested."""
        total, units = self._answers.sum(), np.count_nonzero(self._answers)
        deviations = (self._errors - np.outer(self._answers, self._errors.sum(axis=0) / total)) / total
        return deviations.T @ deviations * (units / (units - 1) if units > 1 else np.nan)


def _root(variance: Floats) -> Floats:
    return np.sqrt(np.maximum(variance, 0))
