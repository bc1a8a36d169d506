"""A confirmation's result: the verdict, the probabilities, the Bayes factors and the sensitivity."""

import ipywidgets as widgets
import numpy as np
import pandas as pd

from workbench.hypotheses.confirmation import Confirmation
from workbench.hypotheses.sensitivity import Sensitivity
from workbench.hypotheses.verdict import factor_text
from workbench.panels.panel import Panel
from workbench.panels.pieces import Picture, Text, reveal, styled, tabs
from workbench.panels.table import Column, Table
from workbench.plots.confirmation import probability_text
from workbench.plots.figure import POSITIVE, Figure
from workbench.results.report import Report

VIEWS = {"Probabilities": "probabilities", "Bayes factors": "factors", "Edges": "edges", "Sensitivity": "sensitivity"}
_COLUMNS = [
    Column("hypothesis", "Hypothesis"),
    Column("text", "Says"),
    Column("log_bf", "Bayes factor against no constraints", lambda row: factor_text(row["log_bf"])),
    Column("prior", "Before", lambda row: f"{row['prior']:.3f}", hint="The prior probability"),
    Column(
        "probability",
        "Probability after",
        lambda row: probability_text(row["probability"]),
        bars={"probability": POSITIVE},
        reach=1,
    ),
]


class Evidence(widgets.VBox):
    """It takes no room until there is a confirmation."""

    def __init__(self, panel: Panel) -> None:
        self._panel = panel
        self.verdict, self.show_control = styled(Text(kind="notice"), "wb-verdict"), tabs(VIEWS)
        self.table, self.report, self.picture = Table("Hypotheses", rows=32), Text(), Picture()
        self._notes = Text(kind="hint")
        super().__init__([self.verdict, self.show_control, self.table, self.picture, self.report, self._notes])
        self.confirmation: Confirmation | None = None
        self.sensitivity: Sensitivity | None = None
        self._drawn: tuple[str, bool] | None = None
        panel.on(self.show_control, self._choose)

    def show(self, confirmation: Confirmation | None) -> None:
        if confirmation is not self.confirmation:
            self.confirmation, self.sensitivity, self._drawn = confirmation, None, None
            self.show_control.value = "probabilities"
        if (wanted := (self.show_control.value, self.sensitivity is None)) != self._drawn:
            self._drawn = wanted
            self._draw()

    def still(self) -> Figure | None:
        if self.show_control.value == "sensitivity" and self.sensitivity is not None:
            return self.sensitivity.plot()
        return None if self.confirmation is None else self.confirmation.plot()

    def _choose(self) -> None:
        confirmation = self.confirmation

        def keep(sensitivity: Sensitivity) -> None:
            if confirmation is self.confirmation:
                self.sensitivity = sensitivity
                self._panel.redraw()

        self._panel.redraw()
        if self.show_control.value == "sensitivity" and self.sensitivity is None and confirmation is not None:
            self._panel.start("Trying other priors", confirmation.sensitivity, keep)

    def _draw(self) -> None:
        reveal(self, self.confirmation is not None)
        if (confirmation := self.confirmation) is None:
            return
        ds, verdict, view = confirmation.ds, confirmation.verdict, self.show_control.value
        status = ds.attrs.get("status", "confirmatory")
        self.verdict.show(f"{status.capitalize()} test on {ds.attrs['n']:,} rows. {verdict.text}", *verdict.cautions)
        frame = pd.DataFrame({name: ds[name].values for name in ("hypothesis", "text", "log_bf", "probability")})
        self.table.show(frame.assign(prior=np.exp(ds["log_prior"].values)), _COLUMNS)
        reveal(self.table, view == "probabilities")
        factors = Report("Bayes factors, row against column", [confirmation.bf_matrix(log=True).map(factor_text)])
        self.report.show({"factors": factors, "sensitivity": self.sensitivity}.get(view))
        drawn = view == "edges" or (view == "sensitivity" and self.sensitivity is not None)
        self.picture.show(self.still() if drawn else None, f"The confirmation: {self.show_control.label}")
        self._notes.show(" ".join([f"Prior SD {ds.attrs['prior_sd']:g}. {ds.attrs['data']}.", *confirmation.notes]))
        reveal(self._notes, view != "sensitivity")  # its report has them
