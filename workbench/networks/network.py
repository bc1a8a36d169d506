"""Fitting a network, and the result."""

import json
from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
import xarray as xr

from workbench.errors import WorkbenchError
from workbench.networks.bayes import Bayes
from workbench.networks.method import Method, check_method
from workbench.results.report import MOST_ROWS_IN_FULL, Report
from workbench.results.result import Result, stamp
from workbench.samples.sample import Sample, as_sample
from workbench.stats.arrays import edge_indices, read_only
from workbench.validate import DEFAULT_SEED, check_seed, counted

if TYPE_CHECKING:
    import networkx as nx

    from workbench.networks.edge_sensitivity import EdgeSensitivity
    from workbench.networks.predictability import Predictability
    from workbench.plots.figure import Figure

STATUSES = ("present", "absent", "undecided", "contrary")
_NOT_IN_TABLES = (*STATUSES, "precision", "correlation")


class Network(Result, kind="network"):
    """A fitted network.

    ``ds`` has, by ``node`` and ``other``: ``partial`` (every edge's estimate), ``weight`` (0 where no edge is
    selected), ``precision``, ``present`` and ``correlation``. The tests add ``z``, ``z_se``, and the 95%
    interval ``lower`` to ``upper``; ``NHST`` adds ``p_value``; ``Bayes`` adds ``log_bf``, ``absent``,
    ``undecided`` and ``contrary``. By ``node`` it has each item's ``mean`` and ``sd``.
    """

    def __init__(self, ds: xr.Dataset, sample: Sample | None = None) -> None:
        super().__init__(ds)
        self.sample = sample

    @property
    def nodes(self) -> list[str]:
        return self.ds["node"].values.tolist()

    @property
    def method(self) -> Method:
        return Method.from_dict(json.loads(self.ds.attrs["method_settings"]))

    def fitted_sample(self, sample: Sample | pd.DataFrame | None = None) -> Sample:
        """The sample behind this network. A loaded network needs it given, and checks that it is the same."""
        if sample is None:
            if self.sample is None:
                raise WorkbenchError("A saved network holds no rows. Pass the data it was fitted to as sample=.")
            return self.sample
        sample = as_sample(sample)
        if any(sample.attrs[key] != self.ds.attrs[key] for key in ("fingerprint", "data")):
            raise WorkbenchError(
                "This is not the sample that the network was fitted to: its rows, items or options differ. "
                "Pass that one, or fit a new network with wb.explore."
            )
        return sample

    def to_frame(self) -> pd.DataFrame:
        """One row for each pair of nodes."""
        edges = edge_indices(len(self.nodes))
        status = np.full(len(edges[0]), "not selected", dtype=object)
        for name in STATUSES:
            if name in self.ds:
                status[self.ds[name].values[edges]] = name
        numbers = {
            name: variable.values[edges]
            for name, variable in self.ds.data_vars.items()
            if variable.ndim == 2 and name not in _NOT_IN_TABLES
        }
        nodes = self.ds["node"].values
        return pd.DataFrame({"node": nodes[edges[0]], "other": nodes[edges[1]], "status": status, **numbers})

    def to_networkx(self) -> "nx.Graph":
        """The selected edges with their numbers, and the nodes with their ``label`` and ``community``."""
        import networkx as nx

        graph = nx.Graph(method=self.ds.attrs["method"], n=int(self.ds.attrs["n"]))
        for node, label, community in zip(
            self.nodes, self.ds["label"].values, self.ds["community"].values, strict=True
        ):
            graph.add_node(node, label=str(label), community=str(community))
        table = self.to_frame()
        for edge in table[table.pop("status") == "present"].to_dict("records"):
            graph.add_edge(edge.pop("node"), edge.pop("other"), **edge)
        return graph

    def predict(self, frame: pd.DataFrame, sample: Sample | None = None) -> pd.DataFrame:
        """Predict each person's answer to each item from their other answers, in the items' own units."""
        from workbench.networks.predicting import predict

        return predict(self, frame, sample)

    def predictability(self, sample: Sample | None = None) -> "Predictability":
        """The share of each node's variance that its neighbours explain, with an interval."""
        from workbench.networks.predictability import predictability

        return predictability(self, sample)

    def sensitivity(self, prior_sds: Sequence[float] | None = None, sample: Sample | None = None) -> "EdgeSensitivity":
        """How the Bayes factor and the status of each edge change with the prior SD."""
        from workbench.networks.edge_sensitivity import edge_sensitivity

        return edge_sensitivity(self, prior_sds, sample)

    def plot(self, show: str = "present", *, predictability: bool = False, **options: Any) -> "Figure":
        """Draw the network. ``docs/figures.md`` lists the options.

        Parameters
        ----------
        show : {"present", "absent", "undecided", "both", "matrix"}
            ``"both"`` sets the present and the absent edges side by side.
        predictability : bool
            Ring each node with its R².
        """
        from workbench.plots.network import plot_network

        if predictability:
            options["rings"] = self.predictability().ds["r2"].values
        return plot_network(self.ds, show, **options)

    def summary(self, *, whole: bool = False) -> Report:
        """``whole`` is for a document: its tables are not cut short, and it names no Python call."""
        attrs = self.ds.attrs
        parts: list[str | pd.DataFrame] = [
            f"{attrs['method']}. {attrs['data']}.",
            *self.method.describe(self.ds),
        ]
        table = self.to_frame().query("status == 'present'")
        if len(table):
            table.index = pd.Index(table["node"] + "--" + table["other"])
            shown = ["weight", "partial", "lower", "upper", "p_value", "log_bf"]
            strongest = table.iloc[np.argsort(-table["weight"].abs())[: MOST_ROWS_IN_FULL if whole else 5]]
            heading = "The strongest edges:"
            if whole:
                cut = len(strongest) < len(table)
                heading = f"The {len(strongest):,} strongest edges:" if cut else "The edges, strongest first:"
            parts += [heading, strongest.filter(shown)]
        return Report(f"Network of {counted(len(self.nodes), 'node')}, n = {attrs['n']:,}", parts, self.notes)


def explore(sample: Sample | pd.DataFrame, method: Method = Bayes(), seed: int = DEFAULT_SEED) -> Network:  # noqa: B008
    """Fit a network: the association of each pair of items, with all the others held constant.

    Parameters
    ----------
    method : Bayes, NHST, Glasso, Ridge or Full
    seed : int
        Matters only to ``Bayes`` on a small sample, where the posterior is sampled.

    Examples
    --------
    >>> network = wb.explore(wb.datasets.bfi())
    >>> round(float(network.ds.weight.loc["N1", "N2"]), 2)
    0.54
    """
    sample, seed = as_sample(sample), check_seed(seed)
    estimate = sample.estimate
    fit = check_method(method).fit(estimate, seed)
    edges = {"partial": fit.partial, "weight": fit.weight, "precision": fit.precision, "present": fit.present}
    edges |= {**fit.edge_details(), "correlation": estimate.correlation}
    # Copies, so that editing a result cannot reach the sample's own arrays.
    variables: dict[str, Any] = {name: (("node", "other"), values.copy()) for name, values in edges.items()}
    variables |= {"mean": ("node", estimate.scale.mean.copy()), "sd": ("node", estimate.scale.sd.copy())}
    attrs = stamp(method=repr(method), method_settings=method.to_dict(), seed=seed, **sample.attrs, **fit.attrs())
    coords = sample.coords
    labelled = _coordinates(tuple(sample.nodes), tuple(coords["community"][1]), tuple(coords["label"][1]))
    return Network(xr.Dataset(variables, labelled, attrs), sample)


@lru_cache(maxsize=32)  # building the two indexes takes longer than the tests do
def _coordinates(nodes: tuple[str, ...], communities: tuple[str, ...], labels: tuple[str, ...]) -> xr.Coordinates:
    community, label = (("node", read_only(np.array(values))) for values in (communities, labels))
    return xr.Coordinates({"node": list(nodes), "community": community, "label": label, "other": list(nodes)})


def check_network(network: object) -> Network:
    if not isinstance(network, Network):
        raise WorkbenchError(f"This needs a network, not a {type(network).__name__}. Fit one with wb.explore(sample).")
    return network
