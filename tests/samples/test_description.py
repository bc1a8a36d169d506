import numpy as np
import pytest

import workbench as wb
from tests.support import complete, noise


def test_the_numbers_are_those_of_pandas():
    sample = wb.datasets.bfi()
    frame, table = sample.frame, sample.describe().to_frame()
    expected = {
        "answers": frame.count(),
        "mean": frame.mean(),
        "sd": frame.std(),
        "skew": frame.skew(),
        "floor": (frame == 1).sum() / frame.count(),
        "ceiling": (frame == 6).sum() / frame.count(),
        "missing": frame.isna().mean(),
    }
    assert list(table) == list(expected)
    for name, values in expected.items():
        np.testing.assert_allclose(table[name], values, atol=1e-12)


def test_a_category_that_nobody_chose_is_still_the_ceiling():
    frame = complete("phq9").assign(PHQ9=lambda frame: frame["PHQ9"].clip(upper=2))
    assert wb.Sample(frame).describe().to_frame().loc["PHQ9", "ceiling"] == 0


def test_a_reworded_item_looks_redundant_whichever_way_it_is_keyed():
    frame = noise(500, 6, 0)
    assert wb.Sample(frame).describe().redundant().empty
    description = wb.Sample(frame.assign(x2=0.7 * frame["x2"] - frame["x1"])).describe()
    assert description.redundant()[["node", "other"]].values.tolist() == [["x1", "x2"]]
    assert "x1--x2" in repr(description)


def test_items_of_one_strong_factor_do_not_look_redundant():
    frame = noise(2000, 8, 0).add(1.5 * noise(2000, 1, 1)["x1"], axis=0)
    assert wb.Sample(frame).describe().redundant().empty


@pytest.mark.parametrize("n", [6, 50])
def test_it_is_saved_and_drawn_even_with_few_rows(tmp_path, n):
    description = wb.Sample(noise(n, 9, 0).rename(columns={"x1": "$a_{$"})).describe()
    description.save(tmp_path / "items.nc")
    loaded = wb.load(tmp_path / "items.nc")
    assert (loaded, repr(loaded)) == (description, repr(description))
    assert loaded.plot()._repr_png_()


def test_a_matrix_has_pairs_but_no_distributions():
    description = wb.Sample.from_matrix(complete("bfi").corr(), 2436).describe()
    assert "N1--N2" in repr(description)
    with pytest.raises(wb.WorkbenchError, match="no answers"):
        description.plot()
