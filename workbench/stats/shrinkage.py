"""What edges are really likely to be, given that those which catch the eye are overestimated.

The distribution of the true edges is learnt from the estimates together, as a spike at zero and uniform slabs that
start there (the model of Stephens, "False discovery rates: a new deal"). A posterior under the distribution that
the edges do have is not biased by how some were picked from among them.
"""

import numpy as np
from scipy.special import ndtr

from workbench.stats.arrays import Floats

_MOST_EDGES = 5_000
_SWEEPS = 150


def true_edge_quantiles(z: Floats, se: Floats, other_z: Floats, other_se: Floats, u: Floats) -> Floats:
    """Quantiles ``u`` (trials, k) of the true values of k edges, which were picked from among the others."""
    k, step = len(z), 1 + len(other_z) // _MOST_EDGES
    all_z, all_se = np.append(z, other_z[::step]), np.append(se, other_se[::step])
    narrowest, widest = all_se.min() / 2, 2 * np.abs(all_z).max() + all_se.max()
    widths = np.geomspace(narrowest, widest, int(2 * np.log2(widest / narrowest)) + 2)
    ends = np.concatenate([widths, -widths])
    # Each edge's distribution is learnt without it, or a lucky estimate would vouch for itself.
    counts = np.hstack([1 - np.eye(k), np.full((k, len(all_z) - k), step)])
    quantiles = np.empty_like(u)
    for edge, weights in enumerate(_mixtures(all_z, all_se, ends, counts)):
        grid, spacing = np.linspace(z[edge] - 7 * se[edge], z[edge] + 7 * se[edge], 700, retstep=True)
        within = (grid[:, None] / ends > 0) & (grid[:, None] / ends <= 1)
        values = np.append(grid, 0)
        prior = np.append(within @ (weights[1:] / np.abs(ends)) * spacing, weights[0])
        order = np.argsort(values)
        total = np.cumsum((prior * _bell((values - z[edge]) / se[edge]))[order])
        quantiles[:, edge] = values[order][np.searchsorted(total, u[:, edge] * total[-1])]
    return quantiles


def _bell(score: Floats) -> Floats:
    return np.exp(-(score**2) / 2) / np.sqrt(2 * np.pi)


def _mixtures(z: Floats, se: Floats, ends: Floats, counts: Floats) -> Floats:
    """For each row of counts of the edges, the weights of the spike and the slabs, by EM."""
    slabs = (ndtr(z[:, None] / se[:, None]) - ndtr((z[:, None] - ends) / se[:, None])) / ends
    likelihood = np.column_stack([_bell(z / se) / se, slabs])
    # One imagined edge at zero and one spread over the slabs, so that few edges rule nothing out.
    imagined = np.append(1, np.full(len(ends), 1 / len(ends)))
    weights = np.full((len(counts), len(imagined)), 1 / len(imagined))
    for _ in range(_SWEEPS):
        weights = weights * (counts / (weights @ likelihood.T) @ likelihood) + imagined
        weights /= weights.sum(axis=1, keepdims=True)
    return weights
