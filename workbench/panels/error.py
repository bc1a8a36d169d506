"""The Prediction error panel."""

import ast
import json
from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any

import ipywidgets as widgets
import pandas as pd
import xarray as xr

from workbench.errors import WorkbenchError
from workbench.networks.method import Method
from workbench.panels.exploring import ExploringPanel
from workbench.panels.method_controls import METHODS, MethodControls
from workbench.panels.pieces import Picture, Text, button, checkbox, choose, offer, reveal, row, styled, tabs
from workbench.panels.scatter import scatter_markup
from workbench.panels.scheme_controls import SCHEMES, SchemeControls
from workbench.panels.table import Column, Table, decimals
from workbench.panels.wording import scheme_words
from workbench.plots.decomposition import ACCEPTABLE_U_M, SHARES
from workbench.plots.figure import Figure
from workbench.prediction.cross_validation import PAPER_METHODS, label_methods
from workbench.prediction.schemes import Scheme
from workbench.study.parts import Data
from workbench.study.script import call
from workbench.study.study import Study
from workbench.validate import DEFAULT_SEED, check_seed

_VIEWS = {"By node": "nodes", "Learning curves": "curves", "Summary": "summary"}
_CURVES = {
    "Mean MSE": "mse",
    "Each node's MSE": "nodes",
    "Each node's Uₘ": "u_m",
    "Nodes won": "wins",
    "Log-likelihood": "likelihood",
}
_SHARE_NAMES = {"u_b": "U<sub>b</sub>, bias", "u_v": "U<sub>v</sub>, variance", "u_m": "U<sub>m</sub>, the rest"}


class ErrorPanel(ExploringPanel):
    """Cross-validate methods, and see where each node's error comes from.

    Parameters
    ----------
    study : Study, Sample or DataFrame
        Of a study, the exploration is used. A sample is used whole.
    methods, scheme, seed : optional
        As in ``wb.cross_validate``. By default those of the study's latest run, or of that function.
    node : str, optional
        The node whose actual and predicted answers are plotted.
    show : {"nodes", "curves", "summary"}, optional
        ``"curves"`` needs a ``Holdout`` with several training sizes.

    Attributes
    ----------
    result : PredictionError
    methods, scheme, seed
        What the controls say. Setting one runs the cross-validation again.
    node, show
        Read or set them as the mouse does.

    Examples
    --------
    >>> panel = wb.ErrorPanel(wb.datasets.phq9(), [wb.NHST(), wb.Full()], wb.KFold(5))
    >>> panel.result.ds["method"].values.tolist()
    ['NHST', 'Full']
    """

    heading = "Prediction error"
    purpose = "How well does each method predict people it has not seen, and is it overfitting?"
    shows = "prediction_error"
    follows = frozenset({"data", "prediction_error"})

    def __init__(
        self,
        study: Study | Data | None = None,
        methods: Method | Iterable[Method] | None = None,
        scheme: Scheme | None = None,
        seed: int | None = None,
        *,
        node: str | None = None,
        show: str | None = None,
        active: bool = True,
    ) -> None:
        super().__init__(study, active=active, begin="Cross-validate")
        self.method_boxes: dict[Method, widgets.Checkbox] = {}
        self._boxes, self.more_button = row(), button("Other settings…")
        self.method_control, self.add_button = MethodControls(), button("Add")
        self._adding = row(self.method_control, self.add_button)
        self.scheme_control, self.seed_control = SchemeControls(), widgets.IntText(DEFAULT_SEED, description="Seed")
        self.show_control, self.table = tabs(_VIEWS), Table("Error by node", rows=10)
        self.curve_control = widgets.Dropdown(options=list(_CURVES.items()), description="Draw")
        self.train_control = widgets.Dropdown(description="Training rows")
        self.picture, self._key, self._about, self._hint = Picture(), widgets.HTML(), Text(), Text(kind="hint")
        self.scatter = widgets.HTML()
        choices = row(self.show_control, self.train_control, self.curve_control)
        self._body = widgets.VBox([choices, self._about, self._key, self.table, self.scatter, self.picture, self._hint])

        self._tick(PAPER_METHODS)
        if self.latest is not None:
            self._read_settings(self.latest.ds)
        self._preset = any(given is not None for given in (methods, scheme, seed))
        self._set(methods, scheme, seed)
        if show is not None:
            choose(self.show_control, "show", show)
        self._wanted_view = show
        self.table.selected = None if node is None else self.check_node(node)
        reveal(self._adding, False)

        self.on(self.more_button, lambda: reveal(self._adding, self._adding.layout.display))
        self.on(self.add_button, self._add)
        for control in (self.show_control, self.curve_control, self.train_control):
            self.on(control, self.redraw)
        self.on(self.table, lambda: self.redraw(frozenset({"node"})), "selected")
        scheme_row = row(self.scheme_control, self.seed_control, self.group_control, self.begin_button)
        settings = widgets.VBox(
            [row(widgets.Label("Methods"), self._boxes, self.more_button), self._adding, scheme_row]
        )
        self.assemble([styled(settings, "wb-settings")], [self.why_empty, self._body])

    @property
    def methods(self) -> list[Method]:
        return [method for method, box in self.method_boxes.items() if box.value]

    @methods.setter
    def methods(self, methods: Iterable[Method]) -> None:
        self._work(methods=list(label_methods(methods).values()))()

    @property
    def scheme(self) -> Scheme:
        return self.scheme_control.scheme

    @scheme.setter
    def scheme(self, scheme: Scheme) -> None:
        self._work(scheme=scheme)()

    @property
    def seed(self) -> int:
        return self.seed_control.value

    @seed.setter
    def seed(self, seed: int) -> None:
        self._work(seed=seed)()

    @property
    def node(self) -> str | None:
        return self.table.selected

    @node.setter
    def node(self, node: str | None) -> None:
        self.table.selected = None if node is None else self.check_node(node)

    @property
    def show(self) -> str:
        return self.show_control.value

    @show.setter
    def show(self, show: str) -> None:
        choose(self.show_control, "show", show)

    def _set(self, methods: Any, scheme: Scheme | None, seed: int | None) -> None:
        if methods is not None:
            self._tick(label_methods(methods).values())
        if scheme is not None:
            self.scheme_control.scheme = scheme
        if seed is not None:
            self.seed_control.value = check_seed(seed)

    def _read_settings(self, ds: xr.Dataset) -> None:
        self._set(
            map(_from_code, json.loads(ds.attrs["methods"])), _from_code(ds.attrs["scheme"]), int(ds.attrs["seed"])
        )

    def _tick(self, methods: Iterable[Method]) -> None:
        """Tick just these. They come first, since the result keeps their order."""
        ticked = list(methods)
        offered = label_methods(dict.fromkeys([*ticked, *self.method_boxes, *(kind() for kind in METHODS)]))
        self.method_boxes = {
            method: self.method_boxes.get(method) or checkbox(label) for label, method in offered.items()
        }
        for method, box in self.method_boxes.items():
            box.value = method in ticked
        self._boxes.children = list(self.method_boxes.values())

    def _add(self) -> None:
        self._tick([*self.methods, self.method_control.value])
        reveal(self._adding, False)

    def _work(self, **changes: Any) -> Any:
        settings = {
            name: changes[name] if name in changes else getattr(self, name) for name in ("methods", "scheme", "seed")
        }
        return partial(self.study.cross_validate, **settings, **self.group)

    def begin(self) -> None:
        self.start("Cross-validating", self._work())

    def wake(self) -> None:
        preset, self._preset = self._preset, False
        if (self.latest is None or preset) and not self.obstacle():
            self.begin()

    def obstacle(self) -> str | None:
        if getattr(self.study.overview, "has_rows", True):
            return super().obstacle()
        return "Prediction error needs each person's answers, and these data are a correlation matrix."

    def refresh(self, changed: frozenset[str]) -> None:
        super().refresh(changed)
        if "data" in changed and (overview := self.study.overview):
            n = overview.n_exploration // max(len(overview.groups), 1)
            polychoric = overview.options.get("correlation") == "polychoric"
            self.scheme_control.suggest_sizes(n, len(overview.nodes), polychoric)
        error = self.latest
        reveal(self._body, error is not None)
        if error is None:
            return
        if changed == {"node"}:
            self._draw_node()
            return
        if self.shows in changed:
            self._take_up(error.ds)
        show = self.show
        for widget in (self._key, self.table):
            reveal(widget, show == "nodes")
        reveal(self.train_control, show == "nodes" and len(self.train_control.options) > 1)
        reveal(self.curve_control, show == "curves")
        self._about.show(error if show == "summary" else None)
        self._hint.show()
        self.picture.show(self.still() if show == "curves" else None, f"Learning curves: {self.curve_control.label}")
        if show == "nodes":
            self._list_nodes(self._at_size())
        self._draw_node()

    def _at_size(self) -> xr.Dataset:
        return self.latest.ds.sel(self._train())

    def _draw_node(self) -> None:
        markup = ""
        try:
            if self.show == "nodes" and self.node is not None:
                predictions = self.latest.predictions(self.node, **self._train())
                markup = scatter_markup(self._at_size().sel(node=self.node), predictions)
        except WorkbenchError:  # the result comes from a saved study
            markup = "<p>A saved study keeps no predictions. Cross-validate again to plot them.</p>"
        self.scatter.value = markup
        reveal(self.scatter, markup)

    def _take_up(self, ds: xr.Dataset) -> None:
        """Bring the controls into line with a new result."""
        if self.changed_elsewhere() and not self._preset:
            self._read_settings(ds)
        sizes = ds["train"].values.tolist() if "train" in ds.dims else []
        if sizes != list(self.train_control.options):
            self.train_control.options = sizes
            self.train_control.value = max(sizes, default=None)
            self._wanted_view = self._wanted_view or ("curves" if len(sizes) > 1 else None)
        views = {words: view for words, view in _VIEWS.items() if view != "curves" or len(sizes) > 1}
        offer(self.show_control, views.items())
        if self._wanted_view in views.values():
            self.show_control.value, self._wanted_view = self._wanted_view, None
        if self.node not in ds["node"].values.tolist():
            self.table.selected = None

    def _list_nodes(self, ds: xr.Dataset) -> None:
        # U_m is most of the error, so the bars stop short of 1 for the other shares to be seen.
        reach = next((end for end in (0.1, 0.2, 0.5) if float(ds["u_m"].min()) > 1 - 0.9 * end), 1.0)
        frame = pd.DataFrame({"node": ds["node"].values}, index=ds["node"].values)
        columns = [Column("node", "Node")]
        for at, method in enumerate(ds["method"].values.tolist()):
            numbers = {name: ds[name].values[at] for name in ("mse", *_SHARE_NAMES)}
            numbers["cut"] = numbers["u_m"] - (1 - reach)
            frame = frame.assign(**{f"{name} {at}": values for name, values in numbers.items()})
            bars = {
                f"{name} {at}": SHARES[share][1] for name, share in [("u_b", "u_b"), ("u_v", "u_v"), ("cut", "u_m")]
            }
            columns.append(Column(f"mse {at}", f"{method} MSE", partial(_three_places, f"mse {at}"), ruled=True))
            columns.append(Column(f"u_m {at}", "Its shares, and Uₘ", partial(_three_places, f"u_m {at}"), bars))
        self.table.show(frame, columns)
        swatches = "".join(
            f'<i style="background: {SHARES[name][1]}"></i><span>{words}</span>' for name, words in _SHARE_NAMES.items()
        )
        cut = f"<em>Bars stop at {reach:.0%} of the error; all the remainder is Uₘ.</em>" * (reach < 1)
        self._key.value = f'<p class="wb-key">{swatches}{cut}</p>'
        means = ", ".join(f"{method} {mse:.3f}" for method, mse in ds["mse"].mean("node").to_series().items())
        scheme = scheme_words(_from_code(ds.attrs["scheme"]))
        self._about.show(f"Mean test MSE (mean squared error) in standard scores, from {scheme}: {means}.")
        self._hint.show(
            "Choose a node to see its actual against its predicted answers. "
            f"A Uₘ under {ACCEPTABLE_U_M:.2f} suggests overfitting.",
            " ".join(self.latest.notes),
        )

    def _train(self) -> dict[str, int]:
        return {} if self.train_control.value is None else {"train": self.train_control.value}

    def _plot_options(self) -> dict[str, Any]:
        return (
            {"show": self.curve_control.value} if self.show == "curves" else {"show": "decomposition", **self._train()}
        )

    def still(self) -> Figure | None:
        return None if self.latest is None else self.latest.plot(**self._plot_options())

    def script(self) -> str:
        if self.latest is None:
            return ""
        lines = [call("prediction_error.plot", "", **self._plot_options())]
        if self.show == "nodes" and self.node is not None:
            lines.append(call("prediction_error.plot_node", "", self.node, **self._train()))
        return super().script() + "\n".join(lines) + "\n"


def _three_places(name: str, record: Mapping[str, Any]) -> str:
    return "" if pd.isna(record[name]) else decimals(record[name], 3)


def _from_code(code: str) -> Any:
    """A method or a scheme from its ``repr``, without running the text."""
    made: Any = ast.parse(code, mode="eval").body
    kind = {kind.__name__: kind for kind in [*Method.kinds.values(), *SCHEMES.values()]}[made.func.id]
    return kind(**{keyword.arg: ast.literal_eval(keyword.value) for keyword in made.keywords})
