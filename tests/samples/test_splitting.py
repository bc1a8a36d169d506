import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import workbench as wb
from tests.support import noise


@given(st.integers(40, 200), st.floats(0.2, 0.8), st.integers(0, 2**40))
def test_halves_are_disjoint_complete_and_stratified(n, share, seed):
    frame = noise(n, 3, 0).assign(group=np.random.default_rng(seed).choice(["a", "b", None], n))
    first, second = wb.split(wb.Sample(frame, ["x1", "x2", "x3"]), share, seed, stratify="group")
    assert sorted([*first.frame.index, *second.frame.index]) == list(range(n))
    assert abs(first.n - share * n) < 1
    assert abs((first.column("group") == "a").sum() - share * (frame.group == "a").sum()) <= 1


@given(st.integers(0, 2**40))
def test_a_cluster_stays_whole(seed):
    frame = noise(300, 3, 0).assign(school=np.random.default_rng(seed).integers(30, size=300))
    first, second = wb.split(wb.Sample(frame, cluster="school"), seed=seed)
    assert not set(first.column("school")) & set(second.column("school"))
    assert abs(first.n - 150) <= frame.school.value_counts().max() / 2


def test_a_seed_gives_the_same_split_in_every_release():
    keys = np.random.PCG64(1).random_raw(12)
    assert keys[0] == 9441442522235856127
    assert wb.split(noise(12, 2, 0), seed=1)[0].frame.index.tolist() == sorted(np.argsort(keys)[:6])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: wb.split(noise(30, 20, 0)), "15 and 15, and 20 items need at least 23"),
        (lambda: wb.split(noise(99, 3, 0).assign(rare=[1.0] + [0.0] * 98)), "half cannot be analysed.*'rare'"),
        (lambda: wb.split(noise(99, 3, 0), 50), "explore_share must be a number above 0 and below 1"),
        (lambda: wb.split(noise(99, 3, 0), seed=-1), "seed"),
        (lambda: wb.split(wb.datasets.bfi(), stratify="gendre"), "Did you mean 'gender'"),
        (lambda: wb.split(wb.datasets.bfi().replace(cluster="age"), stratify="gender"), "within a cluster"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(wb.WorkbenchError, match=message):
        call()
