"""A network's predictions for any table of answers."""

import numpy as np
import pandas as pd

from workbench.errors import WorkbenchError
from workbench.networks.network import Network
from workbench.samples.coding import Coding
from workbench.samples.options import Options
from workbench.samples.sample import Sample
from workbench.stats.predictions import predict_scores
from workbench.stats.rows import Rows, Scale


def predict(network: Network, frame: pd.DataFrame | Sample, sample: Sample | None = None) -> pd.DataFrame:
    """See ``Network.predict``."""
    if isinstance(frame, Sample):
        frame = frame.source if frame.has_rows else frame.frame  # a matrix refuses
    if not isinstance(frame, pd.DataFrame):
        raise WorkbenchError(f"predict needs a DataFrame with a column for each item, not a {type(frame).__name__}.")
    rows, scale = _read(network, frame, sample)
    if np.isinf(rows.values).any():
        raise WorkbenchError("Some answers are infinite. Correct them, or make them missing.")
    scores, _ = predict_scores(network.ds["precision"].values, scale.standardise(rows))
    return pd.DataFrame(scale.restore(scores, rows), index=frame.index, columns=network.nodes)


def _read(network: Network, frame: pd.DataFrame, sample: Sample | None) -> tuple[Rows, Scale]:
    """Only the fitted sample knows how answers were recoded, and what its covariates account for."""
    ds, nodes = network.ds, network.nodes
    if sample is None and network.sample is None and ds.attrs["plain"]:
        scale = Scale(ds["mean"].values, ds["sd"].values, np.empty((0, len(nodes))))
        return Rows.plain(Coding(nodes, Options(), {}, {}).apply(frame)), scale
    fitted = network.fitted_sample(sample)
    if not fitted.has_rows:
        raise WorkbenchError(
            "A network fitted to a matrix does not know the items' means, so it cannot predict answers. "
            "Fit it to the raw data; or see network.predictability(), which needs no rows."
        )
    return fitted.rows_of(frame), fitted.estimate.scale
