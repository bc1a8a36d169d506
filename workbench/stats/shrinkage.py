"""What edges are really likely to be, given that those which catch the eye are overestimated.

The distribution of the true edges is learnt from all the estimates together, as a spike at zero and uniform slabs
that start there (Stephens, 2017, "False discovery rates: a new deal"). A posterior under the distribution that
the edges do have is not biased by how some were picked from among them.
"""

import numpy as np
from scipy.special import ndtr

from workbench.stats.arrays import Floats

_MOST_EDGES = 5_000
_SWEEPS = 150


def true_edge_quantiles(z: Floats, se: Floats, all_z: Floats, all_se: Floats, u: Floats) -> Floats:
    """Quantiles ``u`` (trials, k) of the true values of k edges, which come from among ``all_z``."""
    step = -(-len(all_z) // _MOST_EDGES)
    narrowest, widest = all_se.min() / 2, 2 * np.abs(all_z).max() + all_se.max()
    widths = np.geomspace(narrowest, widest, int(2 * np.log2(widest / narrowest)) + 2)
    ends = np.concatenate([widths, -widths])
    spike, slabs = _mixture(all_z[::step], all_se[::step], ends)
    quantiles = np.empty_like(u)
    for edge, (centre, spread) in enumerate(zip(z, se, strict=True)):
        grid, spacing = np.linspace(centre - 7 * spread, centre + 7 * spread, 700, retstep=True)
        within = (grid[:, None] / ends > 0) & (grid[:, None] / ends <= 1)
        values = np.append(grid, 0)
        mass = np.append(within @ (slabs / np.abs(ends)) * spacing, spike) * _bell((values - centre) / spread)
        order = np.argsort(values)
        total = np.cumsum(mass[order])
        quantiles[:, edge] = values[order][np.searchsorted(total, u[:, edge] * total[-1])]
    return quantiles


def _bell(score: Floats) -> Floats:
    return np.exp(-(score**2) / 2) / np.sqrt(2 * np.pi)


def _mixture(z: Floats, se: Floats, ends: Floats) -> tuple[float, Floats]:
    """The weights of the spike and the slabs, by EM."""
    slabs = (ndtr(z[:, None] / se[:, None]) - ndtr((z[:, None] - ends) / se[:, None])) / ends
    likelihood = np.column_stack([_bell(z / se) / se, slabs]) + 1e-300
    # One imagined edge at zero and one spread over the slabs, so that few edges rule nothing out.
    imagined = np.append(1, np.full(len(ends), 1 / len(ends)))
    weights = imagined / 2
    for _ in range(_SWEEPS):
        weights = (weights * (likelihood.T @ (1 / (likelihood @ weights))) + imagined) / (len(z) + 2)
    return weights[0], weights[1:]
