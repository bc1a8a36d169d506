import csv
import io

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from workbench.samples.items import extract_items
from workbench.samples.options import Options
from workbench.samples.reading import read_table

NAMES = ["Q1", "Q10", "PHQ-9", "sleep (h)", "FAS[SQ001]", "Müdigkeit", "café €", "a, b", "c; d", 'say "no"', "7", "ß"]


@st.composite
def tables(draw):
    names = draw(st.lists(st.sampled_from(NAMES), min_size=2, max_size=6, unique=True))
    n, rng = draw(st.integers(6, 40)), np.random.default_rng(draw(st.integers(0, 999)))
    makers = [
        lambda: rng.integers(0, 5, n),
        lambda: rng.normal(size=n).round(2),
        lambda: rng.uniform(0, 3000, n).round(1),
        lambda: rng.normal(size=n) * 1e-7,
    ]
    values = np.column_stack([draw(st.sampled_from(makers))() for _ in names]).astype(float)
    # The first two columns never have a gap in the same row, so no row is empty.
    values[:, 1:][rng.random((n, len(names) - 1)) < draw(st.sampled_from([0, 0.1]))] = np.nan
    return names, values


@st.composite
def files(draw):
    names, values = draw(tables())
    separator, decimal = draw(st.sampled_from(",;\t|")), draw(st.sampled_from(".,"))
    blank = draw(st.sampled_from(["", " ", "NA", "N/A", ".", "#NULL!", "#DIV/0!", "-"]))
    minus, padding = draw(st.sampled_from("-–")), draw(st.sampled_from(["", " ", "\xa0"]))

    def cell(value):
        text = repr(value).removesuffix(".0").replace(".", decimal)
        return blank if np.isnan(value) else (minus + text[1:] if value < 0 else text) + padding

    rows = [names, *([cell(value) for value in row] for row in values.tolist())]
    if draw(st.booleans()):
        rows = [[f"p{i}" if i else "participant", *row] for i, row in enumerate(rows)]
    if draw(st.booleans()):
        rows.insert(draw(st.integers(1, len(rows))), draw(st.sampled_from([[], [""] * len(rows[0])])))
    rows[:0] = draw(st.sampled_from([[], [["Survey, wave 1"], []]]))
    text = io.StringIO()
    quoting, ending = (
        draw(st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])),
        draw(st.sampled_from(["\n", "\r\n", "\r"])),
    )
    csv.writer(text, delimiter=separator, quoting=quoting, lineterminator=ending).writerows(rows)
    return names, values, text.getvalue().encode(draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"])))


@settings(max_examples=150)
@given(files())
def test_any_table_in_any_dialect_reads_back_the_same(tmp_path_factory, file):
    names, values, content = file
    path = tmp_path_factory.getbasetemp() / "dialect.csv"
    path.write_bytes(content)
    items = extract_items(read_table(path).frame, Options())
    assert items.nodes == names
    np.testing.assert_allclose(items.values, values, rtol=1e-14)
