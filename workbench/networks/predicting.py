"""A network's predictions for any table of answers."""

import pandas as pd

from workbench.errors import WorkbenchError
from workbench.networks.network import Network
from workbench.samples.sample import Sample
from workbench.stats.predictions import predict_scores


def predict(network: Network, frame: pd.DataFrame | Sample, sample: Sample | None = None) -> pd.DataFrame:
    """See ``Network.predict``. The sample says how answers are coded, and what the covariates account for."""
    fitted = network.fitted_sample(sample)
    if not fitted.has_rows:
        raise WorkbenchError(
            "A network fitted to a matrix does not know the items' means, so it cannot predict answers. "
            "Fit it to the raw data; or see network.predictability(), which needs no rows."
        )
    if isinstance(frame, Sample):
        frame = frame.source
    if not isinstance(frame, pd.DataFrame):
        raise WorkbenchError(f"predict needs a DataFrame with a column for each item, not a {type(frame).__name__}.")
    rows, scale = fitted.rows_of(frame), fitted.estimate.scale
    scores, _ = predict_scores(network.ds["precision"].values, scale.standardise(rows))
    return pd.DataFrame(scale.restore(scores, rows), index=frame.index, columns=network.nodes)
