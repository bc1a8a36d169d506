"""The controls that choose a method and its settings."""

from dataclasses import asdict, fields
from typing import Any

import ipywidgets as widgets
import traitlets

from workbench.networks.bayes import Bayes
from workbench.networks.full import Full
from workbench.networks.glasso import Glasso
from workbench.networks.method import Method
from workbench.networks.nhst import NHST
from workbench.networks.ridge import Ridge
from workbench.panels.pieces import reveal, styled

METHODS: dict[type[Method], str] = {
    Bayes: "Bayes factors",
    NHST: "NHST (p-values)",
    Glasso: "Graphical lasso",
    Ridge: "Ridge",
    Full: "Full network",
}
# By setting: its name on the screen, what it means, and its stops or choices.
SETTINGS: dict[str, tuple[str, str, list[Any]]] = {
    "threshold": (
        "Threshold",
        "The Bayes factor that decides an edge, either way",
        [1, 1.5, 2, 3, 4, 5, 6, 8, 10, 15, 20, 30, 50, 100],
    ),
    "prior_sd": (
        "Prior SD",
        "How large you expect the partial correlations to be",
        [step / 20 for step in range(1, 15)],
    ),
    "alternative": (
        "Test",
        "What zero is compared with",
        [("Two-sided", "two-sided"), ("Positive", "greater"), ("Negative", "less"), ("Exhaustive", "exhaustive")],
    ),
    "alpha": (
        "Alpha",
        "The error rate. Choose it before you see the data",
        [0.0001, 0.001, 0.005, 0.01, 0.025, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5],
    ),
    "correction": (
        "Correction",
        "For testing many edges at once",
        [("None", None), ("Bonferroni", "bonferroni"), ("Holm", "holm"), ("False discovery rate", "fdr")],
    ),
    "gamma": ("Gamma", "How much few edges are preferred; 0 is the ordinary BIC", [step / 20 for step in range(21)]),
}


class MethodControls(widgets.HBox):
    """``value`` is the method. Each method keeps its settings while another is chosen."""

    value: Any = traitlets.Instance(Method)

    def __init__(self) -> None:
        self.kind = widgets.Dropdown(options=[(words, kind) for kind, words in METHODS.items()], description="Method")
        self.settings: dict[str, Any] = {}
        for kind in METHODS:
            for name, default in asdict(kind()).items():
                words, meaning, options = SETTINGS[name]
                control = widgets.Dropdown if isinstance(options[0], tuple) else widgets.SelectionSlider
                self.settings[name] = control(options=options, description=words, tooltip=meaning)
                self.settings[name].value = default
        super().__init__([self.kind, *self.settings.values()])
        styled(self, "wb-row")
        self._writing = False
        self.observe(self._write, "value")
        self.value = Bayes()
        for control in self.children:
            control.observe(self._read, "value")

    def _read(self, _: Any) -> None:
        if not self._writing:
            self.value = self.kind.value(
                **{each.name: self.settings[each.name].value for each in fields(self.kind.value)}
            )

    def _write(self, _: Any) -> None:
        self._writing, settings = True, asdict(self.value)
        if type(self.value) in METHODS:
            self.kind.value = type(self.value)
        for name, control in self.settings.items():
            reveal(control, name in settings)
            if name in settings:
                if isinstance(control, widgets.SelectionSlider) and settings[name] not in control.options:
                    control.options = sorted([*control.options, settings[name]])
                control.value = settings[name]
        self._writing = False
