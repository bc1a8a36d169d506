"""Before a split: the size of edge that each half could detect."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import xarray as xr
from scipy.special import ndtr, ndtri

from workbench.errors import WorkbenchError
from workbench.hypotheses.foresight import foresee
from workbench.hypotheses.verdict import DECISIVE
from workbench.jobs import one_thread
from workbench.networks.arguments import LARGEST_N
from workbench.networks.bayes import check_prior_sd
from workbench.results.report import Report
from workbench.results.result import Result, stamp
from workbench.samples.checks import MOST_NODES
from workbench.samples.sample import Sample, as_sample
from workbench.stats.edge_posterior import EdgePosterior
from workbench.stats.estimate import Estimate
from workbench.stats.posterior import Prior
from workbench.validate import DEFAULT_SEED, check_integer, check_number, check_seed

if TYPE_CHECKING:
    from workbench.plots.figure import Figure

_MIDDLING_EDGE = 0.2  # the paper found edges of 0.1 to 0.3 the most common


class Detectable(Result, kind="detectable"):
    """What each half of a split could find.

    ``ds`` has, by ``half`` (exploration, confirmation, and unsplit for comparison): ``n``; ``edge``, the smallest
    partial correlation that is found with the stated power; ``absence``, the chance that an edge of 0 is shown to
    be absent; and, by ``partial`` too, ``power``.
    """

    @property
    def advice(self) -> str:
        exploration, confirmation, whole = self.ds["edge"].values
        text = (
            f"With {self.ds.attrs['power']:.0%} power, the exploration half could find an edge of {exploration:.2f}, "
            f"and the confirmation half could confirm one of {confirmation:.2f} in a stated direction."
        )
        if max(exploration, confirmation) > _MIDDLING_EDGE:
            text += (
                f" Edges of 0.1 to 0.3 are usual, so many would be missed. Consider exploring all the rows (which "
                f"could find {whole:.2f}) and confirming on new data."
            )
        return text

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame({name: self.ds[name].values for name in ("half", "n", "edge", "absence")})

    def plot(self) -> "Figure":
        """Each half's power against the size of the edge."""
        from workbench.plots.planning import plot_detectable

        return plot_detectable(self.ds)

    def summary(self) -> Report:
        table = self.to_frame().set_index("half").rename_axis(None)
        table.columns = pd.Index(["rows", "smallest edge", "chance of showing a zero"])
        method = (
            f"Found means a Bayes factor above {DECISIVE}, with prior SD {self.ds.attrs['prior_sd']:g}. This uses the "
            "sizes alone and assumes complete, normal answers: skewed items and clusters need larger edges."
        )
        return Report(f"What a split of {self.ds.attrs['items']} items could detect", [self.advice, table, method])


def detectable(
    sample: Sample | pd.DataFrame | int,
    items: int | None = None,
    explore_share: float = 0.5,
    power: float = 0.8,
    prior_sd: float = 0.25,
    seed: int = DEFAULT_SEED,
) -> Detectable:
    """The size of edge that each half of a split could detect. It looks at no answer, only at the sizes.

    Parameters
    ----------
    sample : Sample, DataFrame or int
        The data, or their number of rows.
    items : int, optional
        The number of items, when ``sample`` is a number.

    Examples
    --------
    >>> wb.detectable(400, items=16).ds.edge.round(2).to_series().to_dict()
    {'exploration': 0.23, 'confirmation': 0.2, 'unsplit': 0.16}
    """
    if isinstance(sample, Sample | pd.DataFrame):
        data = as_sample(sample)
        sample, items = data.n, len(data.nodes) if items is None else items
    n, p = check_integer("The number of rows", sample, 1, LARGEST_N), check_integer("items", items, 2, MOST_NODES)
    power, seed = check_number("power", power, 0.5, 0.999, closed=True), check_seed(seed)
    explored = int(check_number("explore_share", explore_share, 0, 1) * n + 1e-9)
    sizes, prior = [explored, n - explored, n], Prior(check_prior_sd(prior_sd), p)
    if min(sizes) < p + 3:
        raise WorkbenchError(
            f"Too few rows to split: a half would have {min(sizes):,}, and {p} items need at least {p + 3}. "
            "Use fewer items or another explore_share, or explore without a split."
        )
    with one_thread():
        bars = [
            _bars(size, prior, one_sided, seed) for size, one_sided in zip(sizes, [False, True, False], strict=True)
        ]
    se, present, absent = np.transpose(bars)
    edge = np.tanh(present + ndtri(power) * se)
    partials = np.linspace(0, min(1.6 * edge.max(), 0.99), 81)
    variables = {
        "n": ("half", sizes),
        "edge": ("half", edge),
        "absence": ("half", 2 * ndtr(absent / se) - 1),
        "power": (("half", "partial"), ndtr((np.arctanh(partials) - present[:, None]) / se[:, None])),
    }
    coords = {"half": ["exploration", "confirmation", "unsplit"], "partial": partials}
    return Detectable(xr.Dataset(variables, coords, stamp(items=p, power=power, prior_sd=prior.prior_sd, seed=seed)))


def _bars(n: int, prior: Prior, one_sided: bool, seed: int) -> tuple[float, float, float]:
    """An estimate's standard error, the estimate above which an edge is present, and the size below which absent."""
    nothing = Estimate.from_covariance(np.eye(prior.p), n)
    se, slope, sd = foresee(nothing.correlation, n, prior, np.random.default_rng(seed))
    means = np.linspace(0, 8 * sd, 400)
    log_bf = EdgePosterior(nothing, prior, means, np.full_like(means, sd), False).log_bayes_factor
    present = np.interp(np.log(DECISIVE), log_bf(int(one_sided)), means)
    return se, present / slope, np.interp(-np.log(DECISIVE), log_bf(0), means) / slope
