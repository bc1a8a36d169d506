"""How a confirmation depends on the prior."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import xarray as xr

from workbench.hypotheses.verdict import called, factor_text, supported
from workbench.results.report import Report
from workbench.results.result import Result

if TYPE_CHECKING:
    from workbench.plots.figure import Figure


class Sensitivity(Result, kind="sensitivity"):
    """A confirmation across prior SDs.

    ``ds`` has ``log_bf``, ``log_bf_error``, ``log_probability`` and ``probability`` by ``prior_sd`` and
    ``hypothesis``. Its attribute ``best`` names the one that leads under the confirmation's own prior.
    """

    @property
    def verdicts(self) -> dict[float, str | None]:
        """For each prior SD, the hypothesis that wins decisively, or None."""
        names = [*self.ds["hypothesis"].values.tolist(), None]
        winners = supported(self.ds["log_probability"].values, self.ds["nested"].values)
        return {sd: names[winner] for sd, winner in zip(self.ds["prior_sd"].values.tolist(), winners, strict=True)}

    @property
    def holds(self) -> bool:
        """Whether the verdict is the same under every prior."""
        return len(set(self.verdicts.values())) == 1

    def to_frame(self) -> pd.DataFrame:
        """One row for each prior SD and hypothesis."""
        table = self.ds[["log_bf", "log_bf_error", "probability"]].reset_coords(drop=True)
        return table.to_dataframe(["prior_sd", "hypothesis"]).reset_index()

    def plot(self) -> "Figure":
        """The best hypothesis's Bayes factor against each other one, and the posterior probabilities."""
        from workbench.plots.sensitivity import plot_sensitivity

        return plot_sensitivity(self.ds)

    def summary(self) -> Report:
        ds, verdicts, best = self.ds, self.verdicts, self.ds.attrs["best"]
        words = {sd: "undecided" if name is None else f"supports {called(name)}" for sd, name in verdicts.items()}
        own = words[ds.attrs["prior_sd"]]
        if self.holds:
            opening = f"The verdict ({own}) holds for every prior SD tried, from {min(words):g} to {max(words):g}."
        else:
            changed = ", ".join(f"{sd:g}" for sd in words if words[sd] != own)
            opening = f"The verdict ({own}) depends on the prior: it changes with a prior SD of {changed}. Report that."
        against = (ds["log_bf"].sel(hypothesis=best, drop=True) - ds["log_bf"]).drop_sel(hypothesis=best)
        table = pd.DataFrame(against.values, [f"{sd:g}" for sd in words], against["hypothesis"].values).map(factor_text)
        table.insert(len(table.columns), "verdict", list(words.values()), allow_duplicates=True)
        parts = [opening, f"Bayes factors of {called(best)} against each of the others:"]
        title = f"Sensitivity of a confirmation to the prior, n = {ds.attrs['n']:,}"
        return Report(title, [*parts, table.rename_axis(columns="prior SD")], self.notes)


def gather(confirmation: xr.Dataset, runs: dict[float, dict[str, tuple[str, np.ndarray]]], best: str) -> Sensitivity:
    """From a confirmation's variables under each prior SD."""
    variables = {
        name: (("prior_sd", "hypothesis"), np.stack([run[name][1] for run in runs.values()]))
        for name in ("log_bf", "log_bf_error", "log_probability", "probability")
    }
    ds = confirmation[["nested"]].assign_coords(prior_sd=list(runs)).assign(variables)
    return Sensitivity(ds.assign_attrs(confirmation.attrs, best=best))
