import contextlib

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import workbench as wb
from tests.support import shared
from workbench.samples.ambiguity import Ambiguous
from workbench.samples.reading.matrix_layout import locate
from workbench.samples.reading.matrix_tables import read_matrix

R = [[1, 0.25, -0.3], [0.25, 1, 0.4], [-0.3, 0.4, 1]]
FORMS = {
    "full": ",A,B,C\nA,1,.25,-.3\nB,.25,1,.4\nC,-.3,.4,1",
    "no row names": "A,B,C\n1,.25,-.3\n.25,1,.4\n-.3,.4,1",
    "no header": "A,1\nB,.25,1\nC,-.3,.4,1",
    "rows in another order": ",B,C,A\nA,.25,-.3,1\nB,1,.4,.25\nC,.4,1,-.3",
    "lower": ",A,B,C\nA,1\nB,.25,1\nC,-.3,.4,1",
    "lower without a diagonal": ",A,B\nA,,\nB,.25,\nC,-.3,.4",
    "lower without its first row": ",A,B\nB,.25,\nC,-.3,.4",
    "upper without its last row": ",B,C\nA,.25,-.3\nB,,.4",
    "upper with dashes": "Table 2\nMeasure\t1\t2\t3\n1. A\t—\t.25*\t–.30**\n2. B\t\t—\t.40***\n3. C\t\t\t—",
    "reliabilities": "Variable,M,SD,1,2,3\n1. A,2.1,1.1,(.81),,\n2. B,3,1,.25,(.77),\n3. C,4,2,-.30,.40,(.9)",
    "statistics below": ",1,2,3\n1. A,-,,\n2. B,.25,-,\n3. C,-.30,.40,-\nM,2.1,3,4\nSD,1.1,1,2\nNote. N = 60.",
    "numbers apart": ",,(1),(2),(3)\n1,A,1,,\n2,B,.25a,1,\n3,C,-.30†,.40,1",
    "columns numbered only": ",1,2,3\nA,1,,\nB,.25,1,\nC,-.30,.40,1",
    "columns numbered, no diagonal": ",1,2\nA,,\nB,.25,\nC,-.30,.40",
    "columns numbered, upper": ",1,2,3\nA,,.25,-.30\nB,,,.40\nC,,,",
    "decimal commas": ";A;B;C\nA;1;;\nB;0,25**;1;\nC;−0,3;,4;1",
    "intervals": 'Variable,M,SD,1,2\n1. A,2,1,,\n2. B,3,1,.25*,\n,,,"[.01, .47]",\n3. C,3,1,-.30,".40 [.2, .6]"',
    "sections": ",1,2\nMood,,\n1. A,,\n2. B,.25,\nBody,,\n3. C,-.30,.40",
    "spaces": "Variable M SD 1 2 3\n1. A 2.10 1.10 —\n2. B 3.00 1.00 .25** —\n3. C 4.00 2.00 −.30* .40 —",
    "raised points": ",A,B,C\nA,1,,\nB,0·25,1,\nC,−0·30,0·40,1",
    "Markdown": "| | A | B | C |\n|---|---|---|---|\n| A | 1 | | |\n| B | .25 | 1 | |\n| C | -.3 | .4 | 1 |",
    "printed by R": "      A    B     C\nA  1.00 0.25 -0.30\nB  0.25 1.00  0.40\nC -0.30 0.40  1.00",
    "covariances": ",A,B,C\nA,4,,\nB,1.5,9,\nC,-0.6,1.2,1",
    "printed by SPSS": "Correlations\n,,A,B,C\n"
    + "".join(
        f"{name},Pearson Correlation,{row}\n,Sig. (2-tailed),.01,.02,.03\n,N,60,60,60\n"
        for name, row in zip("ABC", ["1,.250*,-.300", ".250*,1,.400", "-.300,.400,1"], strict=True)
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_matrix_in_any_usual_form(saved, form):
    path = saved(FORMS[form])
    correlation = wb.read(path, n=60).correlation
    assert correlation.shape == (3, 3)
    np.testing.assert_allclose(correlation.loc[list("ABC"), list("ABC")], R)
    with pytest.raises(Ambiguous) as caught:
        wb.read(path)
    assert caught.value.option == "n"


def test_a_bare_triangle_and_names_with_spaces(saved):
    np.testing.assert_allclose(wb.read(saved("1\n.25 1\n-.3 .4 1", "lower.dat"), n=60).correlation, R)
    copied = FORMS["spaces"].replace(" A ", " Sleep problems ").replace(" B ", " PHQ-9 ")
    assert wb.read(saved(copied), n=60).nodes == ["Sleep problems", "PHQ-9", "C"]


def test_the_journal_table_is_the_matrix(files, tmp_path):
    expected = pd.read_csv(files / "matrix.csv", index_col=0)
    expected.to_excel(tmp_path / "matrix.xlsx")
    for path in (files / "matrix.csv", files / "journal-table.csv", tmp_path / "matrix.xlsx"):
        pd.testing.assert_frame_equal(wb.read(path, n=60).correlation, expected)
    assert wb.read(files / "matrix.csv", n=60, items=["PHQ*", "GAD*"], communities="names").communities["GAD"] == [
        "GAD1",
        "GAD2",
    ]


def test_a_diagonal_of_ones_but_for_rounding_error(saved):
    text = FORMS["full"].replace("B,.25,1,", "B,.25,0.9999999999999999,").replace(".4,1", ".4,1.0000000000000002")
    np.testing.assert_allclose(wb.read(saved(text), n=60).correlation, R)


def test_published_matrices():
    expected = pd.read_csv(shared("data/ptsd_cor1.csv"), index_col=0)
    for name in ("ptsd_cor1.csv", "published/ptsd_cor1.rda"):
        np.testing.assert_allclose(wb.read(shared(f"data/{name}"), n=526).correlation, expected)


def test_two_groups_in_two_triangles_are_never_averaged(saved):
    path = saved(",A,B,C\nA,-,.1,.2\nB,.25,-,.3\nC,-.3,.4,-")
    with pytest.raises(Ambiguous, match="two groups"):
        wb.read(path, n=60)
    np.testing.assert_allclose(wb.read(path, n=60, triangle="lower").correlation, R)
    assert wb.read(path, n=60, triangle="upper").correlation.loc["C", "A"] == 0.2


def test_a_diagonal_that_may_hold_reliabilities_is_asked_about(saved):
    path = saved(",A,B,C\nA,.81,,\nB,.25,.64,\nC,-.3,.4,.9")
    with pytest.raises(Ambiguous, match="diagonal="):
        wb.read(path, n=60)
    np.testing.assert_allclose(wb.read(path, n=60, diagonal="ignore").correlation, R)
    assert wb.read(path, n=60, diagonal="variances").correlation.loc["A", "B"] == pytest.approx(0.25 / 0.72)


@pytest.mark.parametrize(
    ("text", "mention"),
    [
        (",A,B,C\nA,1,,\nB,ns,1,\nC,-.3,.4,1", "'B' and 'A' holds 'ns'"),
        (",A,B,C\nA,1,,\nB,.25,1,\nC,(.3),.4,1", "may mean a negative"),
        (",A,B,C\nA,1,,\nB,,1,\nC,-.3,.4,1", "'A' and 'B' is empty"),
        (",A,B,C\nA,,,\nB,25,,\nC,-30,40,", "outside -1 to 1"),
        (",1,2,3\n1. A,-,.25,-.3\n2. B,,-,.4", "column 3 but no such row"),
        (",A,B,B\nA,1,,\nB,.2,1,\nB,-.3,.4,1", "'B' more than once"),
        (",A,B,C\nA,1,,\nB,0,25,1,\nC,-.3,.4,1", "decimal|cell"),
        ("Variable 1 2 3\n1. A — .25 -.30\n2. B — .40\n3. C —", "diagonal|cell"),
    ],
)
def test_a_faulty_table_is_refused(saved, text, mention):
    with pytest.raises(wb.WorkbenchError, match=mention):
        wb.read(saved(text), n=60)


def test_a_matrix_takes_no_options_for_rows(files):
    for options in ({"correlation": "spearman"}, {"where": {"wave": 1}}):
        with pytest.raises(wb.WorkbenchError, match="rows"):
            wb.read(files / "matrix.csv", n=60, **options)


CELLS = st.one_of(
    st.sampled_from(
        ["", "", "A", "B", "C", "1", "2", "3", "0", "1. A", "2. B", "M", "—", ".3", "−.2*", "(.8)", "1e999"]
    ),
    st.sampled_from(["1e-320", "1e308", "0,5", "Pearson Correlation", "²", "٣", '"', "\x00", "1.", "nan", "inf"]),
    st.text(max_size=5),
)


@st.composite
def damaged_tables(draw):
    form = draw(st.sampled_from(sorted(FORMS)))
    separator = next(mark for mark in "\t;, " if mark in FORMS[form])
    rows = [line.split(separator) for line in FORMS[form].splitlines()]
    for _ in range(draw(st.integers(0, 5))):
        row = draw(st.sampled_from(rows))
        start = draw(st.integers(0, len(row)))
        row[start : start + draw(st.integers(0, 2))] = draw(st.lists(CELLS, max_size=2))
    if draw(st.booleans()):
        del rows[draw(st.integers(0, len(rows) - 1))]
    return rows


@settings(max_examples=200)
@given(
    damaged_tables() | st.lists(st.lists(CELLS, max_size=5), max_size=5),
    st.booleans(),
    st.sampled_from([None, "lower", "upper"]),
    st.sampled_from([None, "ignore", "variances"]),
)
def test_any_cells_give_a_symmetric_matrix_or_a_refusal(rows, spaced, triangle, diagonal):
    with contextlib.suppress(wb.WorkbenchError):
        matrix, _ = read_matrix(locate(rows, spaced), triangle, diagonal)
        assert np.isfinite(matrix.values).all()
        assert (matrix.values == matrix.values.T).all()


@settings(max_examples=100)
@given(damaged_tables(), st.sampled_from(",;\t "), st.sampled_from([None, 60]))
def test_a_damaged_file_gives_a_sample_or_a_refusal(tmp_path_factory, rows, separator, n):
    path = tmp_path_factory.getbasetemp() / "damaged.csv"
    path.write_bytes("\n".join(map(separator.join, rows)).encode())
    with contextlib.suppress(wb.WorkbenchError):
        assert (np.abs(wb.read(path, n=n).correlation.values) <= 1 + 1e-9).all()
