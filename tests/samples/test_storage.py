import numpy as np
import pandas as pd
import pytest
import xarray as xr

import workbench as wb
from tests.support import complete, noise
from workbench.results import files
from workbench.samples.storage import from_dataset, settings, to_dataset

N = 300
ITEMS = [f"PHQ{i}" for i in range(1, 7)]
LEVELS = ["never", "some days", "most days", "daily"]
TABLE = complete("phq9").iloc[:N][ITEMS].reset_index(drop=True)
TEXT = TABLE.map(lambda answer: LEVELS[int(answer)])
THIRDS = np.arange(N) % 3

SAMPLES = {
    "integers": lambda: wb.Sample(TABLE.astype("int8"), communities={"a": "PHQ1", "b": ITEMS[1:]}),
    "nullable": lambda: wb.Sample(TABLE.astype("Int64").mask(np.eye(N, 6, dtype=bool)), missing="drop"),
    "continuous, reversed, a half": lambda: wb.split(wb.Sample(noise(N, 4, 0), reverse="x2"))[0],
    "text": lambda: wb.Sample(TEXT.mask(np.eye(N, 6, dtype=bool)), levels=LEVELS, correlation="spearman"),
    "ordered": lambda: wb.Sample(TEXT.astype(pd.CategoricalDtype(LEVELS, ordered=True)), reverse=["PHQ2"]),
    "mixed": lambda: wb.Sample(TABLE.astype(object).mask(np.eye(N, 6, dtype=bool), "n/a")),
    "codes": lambda: wb.Sample(TABLE.assign(x=9).replace(3, -99), ITEMS, missing_codes={"PHQ*": [-99], "x": [9]}),
    "bands and dates": lambda: wb.Sample(
        TABLE.assign(band=pd.cut(THIRDS, 3), day=pd.date_range("2020", periods=N // 5, tz="UTC").repeat(5)),
        ITEMS,
        covariates="band",
        cluster="day",
    ),
    "ids": lambda: wb.Sample(TABLE.assign(who=2**60 + np.arange(N), sex=THIRDS > 0), ITEMS, id="who", covariates="sex"),
    "text labels": lambda: wb.Sample(TABLE.set_axis([f"p{i}" for i in range(N)]), labels={"PHQ1": "Interest ✓"}),
    "two labels": lambda: wb.Sample(
        TABLE.set_axis(pd.MultiIndex.from_arrays([THIRDS, pd.date_range("2020", periods=N)]))
    ),
    "control characters": lambda: wb.Sample(TABLE.add_prefix("a\0\v"), labels={"a\0\vPHQ1": "\0"}),
    "proposed": lambda: wb.Sample(complete("bfi").iloc[:N], communities="names"),
    "matrix": lambda: wb.Sample.from_matrix(TABLE.cov(), N, items=ITEMS[:0:-1]),
}


@pytest.mark.parametrize("name", SAMPLES)
def test_a_sample_comes_back_the_same(name, tmp_path):
    sample = SAMPLES[name]()
    files.write(tmp_path / "s.nc", "sample", xr.DataTree(to_dataset(sample)))
    back = from_dataset(files.read(tmp_path / "s.nc")[1].to_dataset())
    assert (settings(back), back.attrs, back.communities) == (settings(sample), sample.attrs, sample.communities)
    assert wb.explore(back) == wb.explore(sample)
    assert back.replace(items=back.nodes).n == sample.n
    if sample.has_rows:
        pd.testing.assert_frame_equal(back.frame, sample.frame, check_freq=False)


def test_only_the_used_columns_are_stored():
    sample = wb.datasets.bfi().replace(items=["N1", "N2", "N3"], covariates="age")
    assert to_dataset(sample, ["gender"])["column"].values.tolist() == ["N1", "N2", "N3", "gender", "age"]


def test_altered_rows_are_noticed():
    ds = to_dataset(wb.Sample(TABLE))
    ds["answers"][0, 0] += 1
    with pytest.raises(ValueError, match="differ"):
        from_dataset(ds)


def test_text_keeps_its_scores_however_a_later_version_would_read_it(monkeypatch):
    sample = wb.Sample((TABLE > 0).replace({True: "yes", False: "no"}), reverse="PHQ1")
    ds = to_dataset(sample)
    monkeypatch.setattr("workbench.samples.answers._YES_NO", {})
    pd.testing.assert_frame_equal(from_dataset(ds).frame, sample.frame)
