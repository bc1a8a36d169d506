"""What the posterior of a sample that has not been seen will look like."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from workbench.errors import WorkbenchError
from workbench.stats.arrays import Floats, edge_indices, partial_correlations, unit_diagonal
from workbench.stats.posterior import Prior, closed_form
from workbench.stats.wishart import wishart
from workbench.validate import check_integer

LARGEST_N = 10**8
_MOST_SIZES = 50


def check_sizes(n: Any, fewest: int) -> list[int]:
    given = list(n) if pd.api.types.is_list_like(n) else [n]
    if not 0 < len(given) <= _MOST_SIZES:
        raise WorkbenchError(f"n needs from 1 to {_MOST_SIZES} sample sizes, such as [200, 500].")
    return sorted({check_integer("Each n", size, fewest, LARGEST_N) for size in given})


class Foresight(NamedTuple):
    """Under normal theory, on the scale of Fisher z."""

    se: float  # of an edge's estimate
    slope: float  # of the posterior mean on that estimate
    sd: float  # of the posterior


def foresee(correlation: Floats, n: float, prior: Prior, rng: np.random.Generator) -> Foresight:
    """From the posteriors of enough simulated samples to hold a few thousand edges."""
    p = len(correlation)
    edges = (slice(None), *edge_indices(p))
    samples = unit_diagonal(wishart(correlation, n - 1, rng, (1 + 4_000 // p**2,)))
    z = np.arctanh(partial_correlations(np.linalg.inv(samples))[edges])
    mean, variance, _ = closed_form(samples, n, prior)
    return Foresight((n - p - 1) ** -0.5, (mean[edges] * z).sum() / (z**2).sum(), np.sqrt(variance[edges].mean()))
