"""Batches of Wishart draws, by Bartlett's decomposition."""

import numpy as np

from workbench.stats.arrays import Floats


def _bartlett(shape: tuple[int, ...], freedom: float, rng: np.random.Generator) -> Floats:
    index = np.arange(shape[-1])
    factor = np.tril(rng.standard_normal(shape), -1)
    factor[..., index, index] = np.sqrt(rng.chisquare(freedom - index, shape[:-1]))
    return factor


def wishart(scale: Floats, freedom: float, rng: np.random.Generator, size: tuple[int, ...] = ()) -> Floats:
    """Draws of shape (*size, p, p): the sums of squares of ``freedom`` normal rows with covariance ``scale``."""
    root = np.linalg.cholesky(scale) @ _bartlett((*size, *scale.shape), freedom, rng)
    return root @ root.mT


def wishart_from_inverse(inverse_scales: Floats, freedom: float, rng: np.random.Generator) -> Floats:
    """One draw for each inverse scale matrix."""
    bartlett = _bartlett(inverse_scales.shape, freedom, rng)
    root = np.linalg.solve(np.linalg.cholesky(inverse_scales).mT, bartlett)
    return root @ root.mT
