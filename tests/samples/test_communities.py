import pandas as pd
import pytest

import workbench as wb
from tests.support import complete
from workbench.samples.communities import propose_communities

AC = {scale: [f"{scale}{i}" for i in range(1, 6)] for scale in "AC"}


@pytest.fixture(scope="module")
def frame():
    return complete("bfi").head(200)


@pytest.mark.parametrize(
    "given",
    [
        {"C": AC["C"][::-1], "A": AC["A"]},
        {"A": "A*", "C": "C*"},
        {"A": ["A?"], "C": "C*"},
        {"A*": "A", "C*": "C"},
        pd.Series({item: scale for scale, items in AC.items() for item in items}),
    ],
)
def test_communities_choose_the_nodes_and_the_rest_is_named(frame, given):
    sample = wb.Sample(frame, communities=given)
    assert (sample.communities, sample.nodes) == (AC, AC["A"] + AC["C"])
    assert "'E1'" in sample.notes[0]
    assert "'O5' (in no community)" in sample.notes[0]


def test_an_item_that_seems_forgotten_is_refused(frame):
    given = {"A": AC["A"][:4], "C": "C*"}
    for items in (None, ["A*", "C*"]):
        with pytest.raises(wb.WorkbenchError, match="No community has 'A5'"):
            wb.Sample(frame, items, given)


def test_an_item_cannot_be_in_two_communities_nor_matched_by_position(frame):
    with pytest.raises(wb.WorkbenchError, match="'A1' is in both"):
        wb.Sample(frame, communities={"A": "A*", "First": "?1"})
    with pytest.raises(wb.WorkbenchError, match="never by position"):
        wb.Sample(frame, communities=[1] * 25)


def test_communities_from_names_are_marked_in_the_sample_and_its_results(frame):
    sample = wb.Sample(frame, communities="names")
    assert list(sample.communities) == list("ACENO")
    for holder in (sample, wb.explore(sample), wb.split(sample)[0]):
        assert "The communities were proposed from the column names." in holder.notes


@pytest.mark.parametrize(
    "spelling", ["{}1 {}10", "{}_1 {}_2r", "{}.sleep {}.mood", "{}[SQ001] {}[SQ002]", "{}-1 {}-2", "{}1_a {}2_sleep"]
)
def test_usual_ways_of_naming_a_scales_items(spelling):
    scales = {scale: spelling.format(scale, scale).split() for scale in ("PHQ", "GAD")}
    assert propose_communities(scales["PHQ"] + scales["GAD"]) == scales


@pytest.mark.parametrize("nodes", [["sad", "tired", "tense"], ["Q1", "Q2", "Q3"]])
def test_names_that_form_no_groups_are_refused(nodes):
    with pytest.raises(wb.WorkbenchError, match="detect_communities"):
        propose_communities(nodes)
