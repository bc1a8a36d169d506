import pytest

import workbench as wb

CHAT = """10:02 From A to everyone: [lab 3 seed 11: 5.2e+03 0.02]
10:03 From B: is this it? [lab 3  seed 12: 870\u00a00.4] thanks
10:05 From A: sorry, again [lab 3 seed 11: 5.3e+03 0.03]"""


def test_lines_are_found_in_a_chat_and_the_last_of_a_seed_counts():
    results = wb.labs.pool(CHAT)
    assert results.to_frame().to_numpy().tolist() == [[11, 5300, 0.03], [12, 870, 0.4]]
    assert results.notes == ["Seed 11 came more than once. Its last line counts."]
    assert "2 students" in repr(results)


def test_the_plot_has_each_student_and_the_median():
    (ax,) = wb.labs.pool(CHAT).plot().axes
    assert [list(line.get_ydata()) for line in ax.lines[:3]] == [[5300, 0.03], [870, 0.4], [3085, pytest.approx(0.215)]]
    assert ax.get_yscale() == "log"


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("", "Found no result"),
        (["[lab 3 seed 1: 5 1]", "[lab 4 seed 2: 0.2 0.1]"], "one lab at a time"),
        ("[lab 3 seed 1: 5 1] [lab 3 seed 2: 5 0.", "seed 2: 5 0.' is cut short"),
        ("[lab 3 seed 1: 5]", "cut short or altered"),
        ("[lab 3 seed 1: 5 0,4]", "cut short or altered"),
        ("[lab 3 seed 1: 5 -1]", "cut short or altered"),
        ("[lab 9 seed 1: 5 1]", "cut short or altered"),
    ],
)
def test_refusals(lines, message):
    with pytest.raises(wb.WorkbenchError, match=message):
        wb.labs.pool(lines)
