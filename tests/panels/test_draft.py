"""The hypothesis editor's state, without widgets."""

from contextlib import suppress
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import workbench as wb
from workbench.hypotheses.terms import Edge, Term
from workbench.panels import arranging
from workbench.panels.cards import marks, perform
from workbench.panels.draft import Draft

EDGES = [Edge("A", other) for other in ("B", "C", "D", "sleep loss")]


def drafted(text):
    draft = Draft()
    draft.write(text)
    return draft


def stepped(draft, place, step):
    slot = arranging.next_slot(draft.sketch.chains[place[0]], place[1], step)
    if slot is not None:
        perform(draft, "drop", place, place[0], slot)


@pytest.mark.parametrize(
    ("before", "place", "step", "after"),
    [
        ("(A--B, A--C) > 0", (0, 0, 1), -1, "A--C > A--B > 0"),
        ("(A--B, A--C) > 0", (0, 0, 0), 1, "A--C > A--B > 0"),
        ("A--B > A--C > 0", (0, 1, 0), -1, "(A--B, A--C) > 0"),
        ("A--B > A--C > 0", (0, 0, 0), 1, "(A--C, A--B) > 0"),
        ("A--B > A--C > 0", (0, 1, 0), 1, "A--B > 0 > A--C"),
        ("A--B > 0", (0, 0, 0), 1, "0 > A--B"),
        ("A--B > A--C", (0, 0, 0), 1, "A--C > A--B"),
        ("A--B > A--C", (0, 1, 0), -1, "A--C > A--B"),
        ("(A--B, A--C) < 0", (0, 0, 1), -1, "A--C < A--B < 0"),
        ("(A--B, A--C) = 0", (0, 0, 1), -1, "A--C > A--B = 0"),
        ("A--B > 0", (0, 0, 0), -1, "A--B > 0"),
    ],
)
def test_a_step_up_or_down(before, place, step, after):
    draft = drafted(f"H1: {before}")
    stepped(draft, place, step)
    assert draft.text == f"H1: {after}"


@pytest.mark.parametrize(
    ("before", "request_", "after"),
    [
        ("A--B > A--C > 0", ("relate", 0, 0, "="), "A--B = A--C > 0"),
        ("A--B > 0", ("bound", [0, 1, 0], 0.15), "A--B > 0.15"),
        ("A--B > A--C > 0", ("remove", [0, 1, 0]), "A--B > 0"),
        ("A--B > A--C > 0", ("remove", [0, 2, 0]), "A--B > A--C"),
        ("A--B = A--C > A--D", ("remove", [0, 1, 0]), "A--B > A--D"),
        ("A--B > A--C < A--D > 0", ("remove", [0, 1, 0]), "A--D > 0"),
        ("A--B > A--C > 0", ("expect", [0, 1, 0], "zero"), "A--B > 0 & A--C = 0"),
        ("A--B > 0", ("expect", [0, 0, 0], "between"), "0.1 > A--B > -0.1"),
        ("A--B > A--C", ("expect", [0, 1, 0], "negated"), "A--B > -A--C"),
        ("A--B > 0 & A--C < 0", ("drop", [1, 0, 0], 0, 0), "A--C > A--B > 0"),
        ("A--B > 0 & A--C < 0", ("expect", [1, 0, 0], "positive"), "(A--B, A--C) > 0"),
        ("A--B + A--C > 2*A--D & A--B > 0", ("relate", 1, 0, "<"), "A--B + A--C > 2*A--D & A--B < 0"),
    ],
)
def test_what_a_card_asks_for(before, request_, after):
    draft = drafted(before)
    perform(draft, *request_)
    assert draft.text == f"H1: {after}"


def holds(chains, values):
    def size(term):
        return term.constant + sum(weight * values[edge] for edge, weight in term.weights)

    tests = {">": np.greater, "<": np.less, "=": np.isclose}
    links = [link for chain in chains for link in chain.links()]
    return all(tests[sign](size(a), size(b)) for left, sign, right in links for a in left for b in right)


@given(st.lists(st.sampled_from([-0.2, 0.0, 0.1, 0.3]), min_size=4, max_size=4), st.sampled_from(EDGES))
def test_removing_an_edge_never_adds_a_claim(sizes, removed):
    values = dict(zip(EDGES, sizes, strict=True))
    names, numbers = [*map(str, EDGES), "0"], [*sizes, 0]
    signs = [{1: ">", 0: "=", -1: "<"}[np.sign(a - b)] for a, b in pairwise(numbers)]
    chains = drafted(" ".join(f"{name} {sign}" for name, sign in zip(names, [*signs, ""], strict=True))).sketch.chains
    assert holds(chains, values)
    assert holds(arranging.without_edge(chains, removed), values | {removed: np.nan})


@given(st.data())
def test_any_clicks_give_text_that_says_the_same_and_can_be_undone(data):
    draft = Draft()
    for _ in range(12):
        chains = draft.sketch.chains
        terms = [place for place, term in arranging.places(chains) if term.weights]
        action = data.draw(st.sampled_from(["add", "step", "step", "remove"] if terms else ["add"]))
        if action == "add" and (free := [edge for edge in EDGES if edge not in draft.sketch.edges]):
            expectation = data.draw(st.sampled_from(list(arranging.EXPECTATIONS)))
            draft.arrange(arranging.expect(chains, Term(((free[0], 1.0),)), expectation))
        elif action == "step":
            before = set(draft.sketch.edges)
            stepped(draft, data.draw(st.sampled_from(terms)), data.draw(st.sampled_from([-1, 1])))
            assert set(draft.sketch.edges) == before
        elif action == "remove":
            perform(draft, "remove", data.draw(st.sampled_from(terms)))
        assert "Cannot read" not in draft.problem
        with suppress(IndexError):
            assert draft.hypotheses[0].chains == draft.sketch.chains
    last = draft.text
    while draft.past:
        draft.undo()
    assert draft.text == ""
    while draft.future:
        draft.redo()
    assert draft.text == last


def test_a_run_of_typing_is_one_step_back():
    draft = drafted("A--B > 0")
    for text in ["A--B > 0;", "A--B > 0; A--", "A--B > 0; A--B < 0"]:
        draft.write(text, typing=True)
    assert [sketch.name for sketch in draft.version.sketches] == ["H1", "H2"]
    draft.undo()
    assert draft.text == "A--B > 0"


def test_the_mouse_never_replaces_text_that_cannot_be_read():
    draft = drafted("A--B > 0")
    draft.write("A--B > 0 & my long thought")
    with pytest.raises(wb.WorkbenchError, match="Mend it"):
        perform(draft, "relate", 0, 0, "<")
    assert draft.text == "A--B > 0 & my long thought"


def test_rivals_are_copied_named_and_deleted():
    draft = drafted("A--B > 0")
    perform(draft, "copy")
    assert "repeats H1" in draft.problem
    perform(draft, "relate", 0, 0, "<")
    perform(draft, "rename", "the other: way")
    assert [one.name for one in draft.hypotheses] == ["H1", "the other: way"]
    perform(draft, "select", 0)
    perform(draft, "delete")
    assert draft.text == "`the other: way`: A--B < 0"


def test_inserting_adds_only_what_is_new():
    draft = drafted("replicate: A--B > 0")
    draft.insert("same: 0 < A--B; replicate: A--C > 0")
    assert draft.text == "replicate: A--B > 0\nreplicate 2: A--C > 0"
    with pytest.raises(wb.WorkbenchError, match="already"):
        draft.insert("A--B > 0")


def test_badges_number_the_tiers():
    badges = marks(drafted("A--B > (A--C, A--D) > 0 & B--C = 0 & B--D < 0").sketch.chains)
    assert list(badges.values()) == ["1", "2", "2", "0", "−"]
