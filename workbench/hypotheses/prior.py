"""A picture of the prior."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
import xarray as xr

from workbench.networks.edge_sensitivity import check_prior_sds
from workbench.samples.checks import MOST_NODES
from workbench.stats.posterior import Prior
from workbench.validate import check_integer

if TYPE_CHECKING:
    from workbench.plots.figure import Figure


def plot_prior(prior_sds: float | Sequence[float] = (0.1, 0.25, 0.5), items: int = 2) -> "Figure":
    """The prior of a partial correlation as the Bayes factors use it, with its real SD: the paper's Figure 1.

    Parameters
    ----------
    items : int
        The number of items, which changes the prior only from 100 up.

    Examples
    --------
    >>> figure = wb.plot_prior([0.25, 0.5])
    >>> figure.axes[0].lines[0].get_label()
    '0.25 (0.27)'
    """
    from workbench.plots.sensitivity import plot_prior_densities

    sds, p = check_prior_sds(prior_sds), check_integer("items", items, 2, MOST_NODES)
    priors, partials = [Prior(sd, p) for sd in sds], np.linspace(-0.999, 0.999, 667)
    variance = np.array([prior.z_variance for prior in priors])[:, None]
    density = np.exp(-(np.arctanh(partials) ** 2) / (2 * variance)) / np.sqrt(2 * np.pi * variance) / (1 - partials**2)
    variables = {"density": (("prior_sd", "partial"), density), "sd": ("prior_sd", [one.partial_sd for one in priors])}
    return plot_prior_densities(xr.Dataset(variables, {"prior_sd": sds, "partial": partials}))
