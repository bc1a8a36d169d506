"""The five steps of a study, and where it stands in each."""

from typing import Any

import anywidget
import traitlets

from workbench.panels.assets import asset, module
from workbench.study.parts import Sealed
from workbench.study.study import Study
from workbench.validate import counted

# By step: its title, and its panel's public name.
STEPS = {
    "data": ("Data and split", "SplitPanel"),
    "explore": ("Explore", "ExplorePanel"),
    "bridges": ("Bridges", "BridgePanel"),
    "hypotheses": ("Hypotheses", "HypothesisPanel"),
    "error": ("Prediction error", "ErrorPanel"),
}


class Steps(anywidget.AnyWidget):
    """A button for each step. ``value`` is the present one."""

    _esm = module("steps.js")
    _css = asset("theme.css", "workbench.css")

    value = traitlets.Unicode().tag(sync=True)
    steps: Any = traitlets.List().tag(sync=True)

    def show(self, study: Study) -> None:
        done = progress(study)
        self.steps = [{"name": name, "title": title, "done": done.get(name, "")} for name, (title, _) in STEPS.items()]


def progress(study: Study) -> dict[str, str]:
    """A few words on each step that has a result."""
    overview, latest, done = study.overview, study.latest, {}
    if overview is not None:
        done["data"] = counted(len(overview.nodes), "item")
    if latest.network is not None:
        done["explore"] = counted(int(latest.network.ds["present"].values.sum()) // 2, "edge")
    if latest.bridges is not None:
        done["bridges"] = "Ranked" if latest.stability_of_ranking is None else "Ranked and checked"
    if study.registration is not None:
        done["hypotheses"] = "Registered" if latest.confirmation is None else "Tested"
    if latest.prediction_error is not None:
        done["error"] = counted(latest.prediction_error.ds.sizes["method"], "method")
    return done


def seal_words(study: Study) -> str:
    data, overview = study.confirmation, study.overview
    if overview is None:
        return "No data yet"
    if data is None:
        return "Nothing is sealed yet"
    return f"{counted(data.n, 'row')} sealed" if isinstance(data, Sealed) else "The seal has been opened"
