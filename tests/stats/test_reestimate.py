import numpy as np
import pytest

import workbench as wb
from tests.support import complete
from workbench.stats import reestimate


def test_nearly_collinear_items_are_still_fitted_on_the_graph():
    rng = np.random.default_rng(0)
    correlation = np.corrcoef(rng.standard_normal(200) + 0.03 * rng.standard_normal((12, 200)))
    ring = np.roll(np.eye(12, dtype=bool), 1, axis=0) | np.roll(np.eye(12, dtype=bool), -1, axis=0)
    fitted = np.linalg.inv(reestimate.reestimate(correlation, ring))
    np.testing.assert_allclose(fitted[ring], correlation[ring], atol=1e-4)


def test_stopping_short_warns_with_the_gap(monkeypatch):
    monkeypatch.setattr(reestimate, "MAX_SWEEPS", 2)
    with pytest.warns(wb.ConvergenceWarning, match=r"changing by \d"):
        wb.explore(complete("bfi"), wb.NHST())
