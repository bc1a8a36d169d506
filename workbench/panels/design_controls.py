"""The controls for how a sample is split and how it is analysed."""

from collections.abc import Callable
from contextlib import suppress
from html import escape
from typing import Any

import ipywidgets as widgets

from workbench.errors import WorkbenchError
from workbench.hypotheses.detection import Detectable, detectable
from workbench.panels.item_lists import offer_several
from workbench.panels.panel import Panel
from workbench.panels.pieces import Text, button, offer, reveal, row, styled
from workbench.panels.settling import with_codes
from workbench.samples.columns import as_list
from workbench.study.overview import Overview
from workbench.validate import counted

_USUAL_EDGE = 0.2
_MODES = [("a sealed part of these data", True), ("a second sample", False)]
_MEANINGS = {
    "correlation": "Spearman resists outliers. Polychoric takes the answers for steps on a normal scale.",
    "missing": "Using them keeps the people who skipped an item.",
    "standard_errors": "Robust errors allow for skewed answers, where normal theory finds too many edges.",
    "id": "The column that names each person, so that nobody is counted twice.",
    "missing_codes": "Further values that mean no answer.",
    "covariates": "Held constant, and not drawn. Hold Ctrl to choose several, or to remove one.",
}


class SplitControls(widgets.VBox):
    """Once the exploration has been used they are locked, since another split would seal rows that were seen."""

    def __init__(self, panel: Panel, change: Callable[..., object]) -> None:
        self.mode_control = widgets.Dropdown(options=_MODES, description="Confirm on")
        self.share_control = widgets.FloatSlider(
            0.5,
            min=0.05,
            max=0.95,
            step=0.05,
            description="Share to explore",
            readout_format=".0%",
            continuous_update=False,
        )
        self.seed_control = widgets.IntText(description="Seed")
        self.strata_control = widgets.Dropdown(
            description="Strata", tooltip="Both halves get their share of each value of this column"
        )
        self.cluster_control = widgets.Dropdown(
            description="Clusters", tooltip="Rows that belong together, such as a school's"
        )
        self.unlock_button, self.drop_button = button("Change the split anyway"), button("Remove the second sample")
        self.halves, self.advice, self._hint = widgets.HTML(), Text(kind="notice"), Text(kind="hint")
        why = "You have explored these rows. Another split would seal some of them, and make the test post hoc."
        self._lock = styled(row(Text(why), self.unlock_button), "wb-captioned")
        self._settings = widgets.VBox(
            [
                row(self.mode_control, self.share_control),
                row(self.seed_control, self.strata_control, self.cluster_control),
            ]
        )
        styled(self._settings, "wb-settings")
        super().__init__([self._settings, self._lock, self.halves, self.advice, self._hint, self.drop_button])
        self._unlocked = False
        self._controls = {
            "split": self.mode_control,
            "explore_share": self.share_control,
            "seed": self.seed_control,
            "stratify": self.strata_control,
            "cluster": self.cluster_control,
        }
        for name, control in self._controls.items():
            panel.on(control, lambda name=name, control=control: change(**{name: _option(control.value)}))  # type: ignore[misc]
        panel.on(self.drop_button, lambda: change(confirmation=None))

        def unlock() -> None:
            self._unlocked = True
            panel.redraw()

        panel.on(self.unlock_button, unlock)

    def show(self, overview: Overview, opened: bool) -> None:
        self._unlocked &= overview.explored
        locked = overview.explored and not self._unlocked
        self.mode_control.value, self.share_control.value = overview.is_split, round(overview.explore_share, 10)
        self.seed_control.value = overview.seed
        strata = tuple(as_list(overview.stratify))
        _offer_columns(self.strata_control, overview, strata if len(strata) > 1 else next(iter(strata), None))
        _offer_columns(self.cluster_control, overview, overview.options.get("cluster"))
        for control in self._controls.values():
            control.disabled = locked and (overview.is_split or control is self.mode_control)
        for control in (self.share_control, self.seed_control, self.strata_control):
            reveal(control, overview.is_split)
        reveal(self._settings, overview.has_rows)
        reveal(self._lock, locked and overview.has_rows)
        reveal(self.drop_button, not overview.is_split and overview.n_confirmation and overview.n_exploration)
        self._show_halves(overview, opened)

    def _show_halves(self, overview: Overview, opened: bool) -> None:
        explored, sealed = overview.n_exploration, overview.n_confirmation
        sizes, powers, advice, hints = _sizes(overview), ["", ""], "", []
        if (power := detectable_in(overview)) is not None:
            found, confirmed, _ = power.ds["edge"].values
            powers = [f"can find edges of {found:.2f} or more", f"can confirm edges of {confirmed:.2f} or more"]
            advice = power.advice * bool(overview.is_split and found > _USUAL_EDGE)
            hints.append("With 80% power, from the sizes alone. Skewed answers and clusters need larger edges.")
        if overview.is_split and not overview.explored:
            hints.append("Settle the split now: going on to any other step locks it.")
        self.advice.show(advice)
        self._hint.show(*hints)
        second = f"{counted(sealed, 'row')} {'opened' if opened else 'sealed'}" if sealed else "No second sample yet"
        parts = [
            ("", sizes[0], f"{counted(explored, 'row')} to explore", powers[0] if explored else ""),
            ("wb-sealed", sizes[1], second, powers[1] if sealed else "Add it below, now or after you register."),
        ]
        boxes = (
            f'<div class="{kind}" style="flex: {size} 1 0"><strong>{escape(title)}</strong>{escape(words)}</div>'
            for kind, size, title, words in parts
        )
        self.halves.value = f'<div class="wb-halves">{"".join(boxes)}</div>'


class OptionControls(widgets.VBox):
    """The options of ``Sample`` that need rows."""

    def __init__(self, panel: Panel, change: Callable[..., object]) -> None:
        kinds = [("Pearson", "pearson"), ("Spearman (ranks)", "spearman"), ("Polychoric (ordinal)", "polychoric")]
        self.controls = {
            "correlation": widgets.Dropdown(options=kinds, description="Correlation"),
            "missing": widgets.Dropdown(
                options=[("Use them", "use"), ("Drop them", "drop")], description="Incomplete rows"
            ),
            "standard_errors": widgets.Dropdown(
                options=[("Robust", "robust"), ("Normal theory", "normal")], description="Standard errors"
            ),
            "id": widgets.Dropdown(description="Person's ID"),
            "covariates": styled(widgets.SelectMultiple(description="Covariates", rows=4), "wb-list"),
        }
        self.codes_control = widgets.Text(description="Also missing", placeholder="-99; 9")
        self.codes_button = button("Add codes")
        codes = styled(row(self.codes_control, self.codes_button), "wb-tight")
        shown = self.controls | {"missing_codes": codes}
        super().__init__(
            [part for name, words in _MEANINGS.items() for part in (shown[name], Text(words, kind="hint"))]
        )
        styled(self, "wb-options")
        for name, control in self.controls.items():
            panel.on(control, lambda name=name, control=control: change(**{name: _option(control.value)}))  # type: ignore[misc]

        def add_codes() -> None:
            typed = [code.strip() for code in self.codes_control.value.split(";") if code.strip()]
            if not typed or any(", " in code for code in typed):
                raise WorkbenchError("Type the values that mean no answer, with semicolons between them, as in -99; 9.")
            self.codes_control.value = ""
            change(missing_codes=with_codes(self._options.get("missing_codes"), ["*"], typed))

        panel.on(self.codes_button, add_codes)

    def show(self, overview: Overview) -> None:
        self._options = options = overview.options
        for name in ("correlation", "missing", "standard_errors"):
            self.controls[name].value = options[name]
        _offer_columns(self.controls["id"], overview, options["id"])
        offer_several(
            self.controls["covariates"], [(name, name) for name in overview.columns if name not in overview.nodes]
        )
        self.controls["covariates"].value = options["covariates"] or ()


def _sizes(overview: Overview) -> tuple[int, int]:
    """A part that is still to come is taken to be as large as the other."""
    return overview.n_exploration or overview.n_confirmation, overview.n_confirmation or overview.n_exploration


def detectable_in(overview: Overview) -> Detectable | None:
    """None where a part is too small for a Bayes factor."""
    sizes = _sizes(overview)
    with suppress(WorkbenchError):
        return detectable(sum(sizes), len(overview.nodes), sizes[0] / sum(sizes))
    return None


def _option(value: Any) -> Any:
    return None if value in ("", ()) else list(value) if isinstance(value, tuple) else value


def _offer_columns(control: Any, overview: Overview, chosen: Any) -> None:
    """The columns that are not items, and whatever code has chosen."""
    names = dict.fromkeys([*(name for name in overview.columns if name not in overview.nodes), *filter(None, [chosen])])
    offer(control, [("none", ""), *((" and ".join(name) if isinstance(name, tuple) else name, name) for name in names)])
    control.index = 0 if chosen is None else 1 + list(names).index(chosen)
