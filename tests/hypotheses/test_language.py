import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import workbench as wb
from tests.support import answers
from workbench.hypotheses.rivals import Rivals
from workbench.hypotheses.terms import Edge
from workbench.stats.posterior import Prior


def one(text, *names):
    (hypothesis,) = wb.parse_hypotheses(text, *names)
    return hypothesis


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("a--b > c--d", "d--c < b--a"),
        ("a--b > c--d", "a--b - c--d > 0"),
        ("a--b > c--d > 0", "a--b > c--d & c--d > 0 & a--b > 0 & a--b > -0.5"),
        ("(a--b, a--c) > (a--d, a--e)", "a--b > (a--d, a--e) & a--e < a--c > a--d"),
        ("a--b = c--d > 0", "c--d == a--b & (a--b, c--d) > 0"),
        ("(a--b, c--d) = 0", "a--b = c--d = 0 & a--b < 0.3"),
        ("-.1 < a--b < .1", "1e-1 > a -- b > −0.10"),
        ("a--b > 0.1", "2 * a--b > 0.2"),
        ("(a--b + a--c) / 2 > a--d", "a--b + a--c > a--d*2"),
        ("a--b > -c--d", "a--b + c--d > 0"),
        ("a--b > 0", "a–b > 0 & c--d = c--d"),
        ("a--b > c--d > 0", "a--b >\r\n c--d\n > 0;\n\n"),
    ],
)
def test_spellings_of_one_hypothesis_are_equal_and_refused_together(first, second):
    assert one(first) == one(second)
    with pytest.raises(wb.WorkbenchError, match=r"H2 .* repeats H1"):
        wb.parse_hypotheses([first, second])


def test_text_lists_and_dicts_name_their_hypotheses():
    for given_as in (
        "a--b > 0\nno edge: a--b = 0",
        ["a--b > 0", "`no edge`: a--b = 0"],
        {"H1": "a--b > 0", "no edge": "a--b = 0"},
    ):
        assert [str(h) for h in wb.parse_hypotheses(given_as)] == ["H1: a--b > 0", "no edge: a--b = 0"]


def test_matrices_are_the_papers_equation_6():
    matrix = one("B1--A1 > B1--A2 > B1--C1 > B1--C2").inequalities
    assert list(matrix) == ["B1--A1", "B1--A2", "B1--C1", "B1--C2", "r"]
    assert matrix.to_numpy().tolist() == [[1, -1, 0, 0, 0], [0, 1, -1, 0, 0], [0, 0, 1, -1, 0]]
    assert one("a--b = 0.2").equalities.to_numpy().tolist() == [[1, 0.2]]


def test_sentences():
    assert one("(a--b, a--c, a--d) = 0 & 0.1 < b--c").sentence == (
        "a–b, a–c and a–d are all zero; b–c is greater than 0.1."
    )


def test_chains_keep_their_tiers():
    (chain,) = one("b--a = c--d > (e--f, g--h) > 0.1").chains
    assert chain.operators == ("=", ">", ">")
    assert [len(tier) for tier in chain.tiers] == [1, 1, 2, 1]
    assert chain.tiers[0][0].edge == Edge("a", "b")
    assert chain.tiers[-1][0].constant == 0.1


def test_bggm_strings():
    nodes = ["A1", "A10", "B", "sleep.loss"]
    assert one("B--A10 > sleep.loss--A1", nodes).edges == [Edge("A10", "B"), Edge("A1", "sleep.loss")]
    assert one("1--2 > 1--3", nodes).text == "A1--A10 > A1--B"
    assert one("g1_A1--B > g2_A1--B", nodes, ["women", "men"]).text == "women.A1--B > men.A1--B"


def test_columns_named_by_numbers_are_never_read_as_positions():
    assert one("2--1 > 0", ["2", "7", "1"]).edges == [Edge("1", "2")]
    with pytest.raises(wb.WorkbenchError, match="Unknown node '3'"):
        one("3--1 > 0", ["2", "7", "1"])


def test_a_group_is_not_confused_with_a_column():
    assert one("a.b.c--d > 0", ["b.c", "d"], ["a", "e"]).edges == [Edge("b.c", "d", "a")]
    with pytest.raises(wb.WorkbenchError, match="backticks"):
        one("a.b.c--d > 0", ["b.c", "c", "d"], ["a", "a.b"])
    with pytest.raises(wb.WorkbenchError, match="no group"):
        one("c--d > 0", ["c", "d"], ["a", "b"])
    with pytest.raises(wb.WorkbenchError, match="Did you mean 'women'"):
        one("woman.c--d > 0", ["c", "d"], ["women", "boys"])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a--b > c--d & c--d > a--b", "H1 .* contradicts itself"),
        ("a--b > 0; mine: a--b = c--d & a--b > c--d", "mine .* contradicts itself"),
        ("a--b = 0.1 = 0.2", "contradicts"),
        ("a--b > 0.6 & c--d = 2 * a--b", "contradicts"),
        ("a--b = a--b", "true of every network"),
        ("0.1*a--b + 0.2*a--b = 0.3*a--b", "true of every network"),
        ("0.1*a--b + 0.2*a--b > 0.3*a--b", "contradicts"),
        ("0.1 < a--b < 0.1000001", "narrower"),
        ("0 < 1", "names no edge"),
        ("a--a > 0", "joins 'a' to itself"),
        ("a--b > 1", "constant 1, but a partial correlation"),
        ("a--b > -1.5", "constant 1.5"),
        ("a--b + c--d < 2.5", "between -2 and 2"),
        ("a--b > 1e999", "out of range"),
        ("a--b * c--d > 0", "only by a number"),
        ("a--b / 0 > 0", "only by a number"),
        ("a--b >= 0", "Write > or < alone"),
        ("a--b > 0,1", "decimals with a point"),
        ("(a--b, c--d > 0", "brackets"),
        ("a--b", "stops too soon"),
        (" ; ", "no hypothesis"),
        ("complement: a--b > 0", "kept for"),
        ("H2: a--b > 0; a--b < 0", "Two hypotheses are named 'H2'"),
        ({"x": "a--b > 0; a--b < 0"}, "one hypothesis, not 2"),
        (None, "is text"),
        ({"order": {"x": "a--b > 0"}}, "Choose one"),
        (" > ".join(f"a--b{i}" for i in range(101)), "more than 100 edges"),
        (" > ".join(f"({', '.join(f'{a}--b{i}' for i in range(40))})" for a in "xy"), "1,600 comparisons"),
        ("a--b > 0" + " " * 50_000, "50,000 characters"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_refusals(text, message):
    with pytest.raises(wb.WorkbenchError, match=message):
        wb.parse_hypotheses(text)


def test_a_syntax_error_points_at_the_place():
    with pytest.raises(wb.WorkbenchError, match="line 2, column 8") as refusal:
        wb.parse_hypotheses("a--b > 0\nc--d > $ > 0")
    _, line, pointer, _ = str(refusal.value).split("\n")
    assert line[pointer.index("^")] == "$"


def test_an_unknown_node_gets_near_matches():
    with pytest.raises(wb.WorkbenchError, match=r"Unknown node 'slep'\. Did you mean 'sleep'"):
        one("slep--worry > 0", ["sleep", "worry"])


@given(st.lists(st.text(max_size=6), min_size=3, max_size=3, unique=True), st.booleans())
@settings(max_examples=50)
def test_any_names_print_as_text_that_parses_to_the_same(nodes, grouped):
    groups = [nodes[0], nodes[1]] if grouped else None
    edges = [Edge(nodes[0], other, nodes[1] if grouped else None) for other in nodes[1:]]
    hypothesis = one(f"{edges[0]} - 0.5 * {edges[1]} > -{edges[1]} > 0.1", nodes, groups)
    assert hypothesis.edges == edges
    again = one(str(hypothesis), None, groups)
    assert (again, again.text) == (hypothesis, hypothesis.text)


SAMPLE = wb.Sample(answers(400, 4).set_axis(list("abcd"), axis="columns"))
PIECES = [*"()<>=&;,:+-*/`.\n ", "a--b", "b--c", "c--a", "g.a--b", "--", "a", "0", ".5", "2", "1e308", "1e-320"]
TERMS = st.recursive(
    st.sampled_from(["a--b", "b--c", "c--a", "c--d", "0", "0.1", "-0.3", "2", "1e-7"]),
    lambda terms: st.builds("({} {} {})".format, terms, st.sampled_from("+-*/"), terms),
    max_leaves=3,
)
TIERS = st.lists(TERMS, min_size=1, max_size=2).map(lambda terms: f"({', '.join(terms)})")
CHAINS = st.builds("{} {} {}".format, TIERS, st.sampled_from("<>>="), TIERS)
WELL_FORMED = st.builds(str.join, st.sampled_from("&;>"), st.lists(CHAINS, min_size=1, max_size=3))


@given(st.text(max_size=20) | st.lists(st.sampled_from(PIECES), max_size=14).map("".join) | WELL_FORMED)
@settings(max_examples=200)
def test_only_a_refusal_escapes(text):
    try:
        hypotheses = wb.parse_hypotheses(text)
        assert wb.parse_hypotheses(list(map(str, hypotheses))) == hypotheses
        result = wb.confirm(SAMPLE, text)
    except wb.WorkbenchError:
        return
    assert all(np.isfinite(variable).all() for variable in result.ds.data_vars.values())
    assert result.verdict.best in repr(result)


def test_a_complement_with_needle_thin_pieces_is_computed():
    text = """g.b--c + .001 > -h.a--c
        0 > h.a--c > .10002 * g.a--b & g.b--c > h.b--c - g.b--c
        .999999 * h.b--c > -h.a--c & -g.b--c > (.001 * h.b--c, -h.b--c, .1 * h.a--c) > g.b--c + .001 > -h.a--b
        .1 * h.a--b = g.a--c < .999999 > g.b--c & h.a--c + g.a--b > -h.a--c"""
    rivals = Rivals(wb.parse_hypotheses(text, groups=["g", "h"]))
    draws = np.random.default_rng(0).normal(0, Prior(0.25, 2).partial_sd, (100_000, len(rivals.edges)))
    counted = rivals.true_of(draws, 0)[:, -1].mean()
    assert np.exp(rivals.under_prior(0.25).log_total[-1]) == pytest.approx(counted, rel=0.02)


def test_deep_brackets_are_read():
    assert one("(" * 3000 + "a--b" + ")" * 3000 + " > 0").text == "a--b > 0"
