import hashlib

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import workbench as wb
from tests.support import complete
from workbench.samples.overlap import Traces, how_overlapping, recognise, same_rows

PHQ, BFI = complete("phq9"), complete("bfi")


def renumbered(table, seed=0):
    return table.sample(frac=1, random_state=seed).reset_index(drop=True)


def how(a, b, **options):
    return how_overlapping(wb.Sample(a, **options), wb.Sample(b, **options))


@given(st.integers(0, 1000), st.integers(100, 2500), st.sampled_from(["labels", "renumbered", "sorted"]))
def test_different_people_do_not_overlap_although_most_have_a_twin(seed, size, form):
    table = PHQ.sample(frac=1, random_state=seed)
    a, b = table.iloc[:size], table.iloc[size:]
    if form != "labels":
        a, b = ((t.sort_values(list(t)) if form == "sorted" else t).reset_index(drop=True) for t in (a, b))
    if a.std().min() > 0:
        assert how(a, b) is None


def test_halves_with_few_answer_patterns_do_not_overlap():
    a, b = wb.split(wb.Sample((PHQ.iloc[:, :3] > 0).astype(int)), 0.2)
    assert how_overlapping(a, b) is None


@pytest.mark.parametrize(
    ("a", "b", "reason"),
    [
        (PHQ.iloc[:1000], PHQ.iloc[999:], "1 row of one table"),
        (PHQ.iloc[:1000], PHQ.iloc[500:, ::-1].astype(int), "500 rows of one table"),
        (renumbered(PHQ.iloc[:200]), renumbered(PHQ, 1), "every row"),
        (renumbered(PHQ), renumbered(PHQ, 1), "every row"),
        (renumbered(PHQ.iloc[:1500]), renumbered(PHQ.iloc[500:2000], 1), "more than chance"),
        (renumbered(BFI.iloc[:1200]), renumbered(BFI.iloc[1140:], 1), "more than chance"),
    ],
)
def test_shared_people_are_found(a, b, reason):
    assert reason in how(a, b)
    assert reason in how(b, a)


def test_containment_counts_repeats_and_single_matches_mean_nothing():
    a, b = renumbered(BFI.iloc[:1200]), renumbered(BFI.iloc[1200:])
    assert how(a, pd.concat([b, a.iloc[:3]], ignore_index=True)) is None
    repeats = pd.concat([a.iloc[:20]] * 3, ignore_index=True)
    assert how(repeats.iloc[:, :6], a.iloc[::-1, :6].reset_index(drop=True)) is None


def test_declared_ids_decide_whatever_the_answers():
    a, b = renumbered(PHQ.iloc[:500]), renumbered(PHQ.iloc[500:1000])
    long = 2**60 + np.arange(1000)
    assert how(a.assign(who=long[:500]), b.assign(who=long[500:]), id="who") is None
    assert "1 ID" in how(a.assign(who=np.arange(500.0)), b.assign(who=np.arange(499, 999).astype(str)), id="who")


def test_recognising_rows_by_their_labels_is_exact():
    marked = np.arange(len(PHQ)) % 3 == 0
    order = np.random.default_rng(0).permutation(len(PHQ))[:2000]
    found = recognise(Traces.of(PHQ, PHQ.columns), marked, Traces.of(PHQ.iloc[order], PHQ.columns))
    assert np.array_equal(found, marked[order])


def test_unmarked_rows_are_not_taken_for_their_marked_twins():
    marked = np.arange(len(PHQ)) % 2 == 0
    known = Traces.of(PHQ, PHQ.columns)
    assert not recognise(known, marked, Traces.of(renumbered(PHQ[~marked]), PHQ.columns)).any()


def test_same_rows_ignores_order_and_options_but_not_one_answer():
    sample = wb.Sample(PHQ)
    assert same_rows(sample, wb.Sample(renumbered(PHQ), items=list(PHQ)[:4], reverse="PHQ1"))
    edited = PHQ.copy()
    edited.iloc[0, 0] = 3 - edited.iloc[0, 0]
    assert not same_rows(sample, wb.Sample(edited))


def test_the_hashes_that_studies_save_are_those_of_their_definitions():
    table = pd.DataFrame({"a": [0.0], "b": ["x"]})
    assert Traces.of(table, ["a"]).answers[0] == 0xE220A8397B1DCDAF  # SplitMix64's first output for the seed 0
    digest = hashlib.blake2b(b"x", digest_size=8).digest()
    assert Traces.of(table, ["b"]).answers[0] == int.from_bytes(digest, "little")


def test_a_samples_own_matrix_is_known_though_rounded():
    first, second = wb.split(wb.datasets.bfi())
    assert how_overlapping(first, wb.Sample.from_matrix(first.correlation.round(2), first.n))
    assert not how_overlapping(first, wb.Sample.from_matrix(second.correlation.round(2), first.n))


def test_reversing_an_item_on_its_own_range_hides_no_overlap():
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(400, 6)), columns=list("abcdef"))
    part = table[table["a"].abs() < 1]
    assert how(table, part, reverse=["a"]) == f"they share {len(part)} rows of one table"
    assert how(table[:200], table[200:], reverse=["a"]) is None
