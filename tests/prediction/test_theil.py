import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import workbench as wb
from tests.support import noise


def parts(result):
    return [result.ds[name].values for name in ("mse", "u_b", "u_v", "u_m")]


@given(st.integers(0, 10**6), st.integers(3, 60), st.floats(-2, 2), st.sampled_from([0, 5, 1e6]))
def test_the_shares_are_those_of_equation_7(seed, n, slope, shift):
    actual, error = np.random.default_rng(seed).standard_normal((2, n))
    predicted = slope * actual + error
    r, mse = np.corrcoef(actual, predicted)[0, 1], np.mean((actual - predicted) ** 2)
    terms = [(predicted - actual).mean() ** 2, (predicted.std() - r * actual.std()) ** 2, (1 - r**2) * actual.var()]
    np.testing.assert_allclose(parts(wb.theil(actual + shift, predicted + shift)), [mse, *terms / mse], atol=1e-7)


def test_constant_predictions_have_no_variance_share():
    np.testing.assert_allclose(parts(wb.theil([0.1, 1.1, 2.1], [0.1] * 3)), [5 / 3, 0.6, 0, 0.4])


def test_perfect_predictions_have_nothing_left_to_reduce():
    assert parts(wb.theil([1, 2, 3], [1, 2, 3])) == [0, 0, 0, 1]


def test_tables_are_matched_by_label_and_pairs_with_a_gap_are_counted():
    actual, predicted = noise(20, 2, 0), noise(20, 2, 1)
    actual.iloc[0, 1] = np.nan
    result = wb.theil(actual, predicted.iloc[::-1, ::-1])
    assert result.ds.n.values.tolist() == [20, 19]
    np.testing.assert_allclose(np.array(parts(result))[:, 1], parts(wb.theil(actual.x2[1:], predicted.x2[1:])))
    assert "1 pair" in repr(result)
    assert result.to_frame()["node"].tolist() == ["x1", "x2"]


@pytest.mark.parametrize(
    ("actual", "predicted", "cause"),
    [
        ([1, 2], [1, 2, 3], "shape"),
        ([], [], "at least one row"),
        (["a", "b"], [1, 2], "numbers only"),
        ([1, np.inf], [1, 2], "finite"),
        ([1, np.nan], [np.nan, 2], "No value"),
        (pd.Series([1, 2]), pd.Series([1, 2], index=[1, 2]), "labels"),
    ],
)
def test_bad_input_is_refused(actual, predicted, cause):
    with pytest.raises(wb.WorkbenchError, match=cause):
        wb.theil(actual, predicted)
