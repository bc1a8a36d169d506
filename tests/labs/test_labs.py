"""The labs' own notebooks supply the right answers here. nbval runs them in full, with seed 1."""

import json
import re
from contextlib import chdir
from functools import cache
from tempfile import TemporaryDirectory
from unittest.mock import DEFAULT, patch

import numpy as np
import pytest

import workbench as wb
from workbench.labs.handouts import students_copy
from workbench.labs.lab import Lab
from workbench.resources import NOTEBOOKS

EXERCISES = {1: 6, 2: 7, 3: 6, 4: 8}
JUNK = ["", "no idea", "0,25", [1, 2], {}, np.nan, np.inf, 10**400, object(), wb.NHST()]


def notebook(number):
    (path,) = NOTEBOOKS.glob(f"labs/lab-{number}-*.ipynb")
    return json.loads(path.read_bytes())


def run(notebook, seed):
    """A notebook's lab, and each exercise's answer and feedback. Panels, figures and the report are left out."""
    code = "\n".join("".join(cell["source"]) for cell in notebook["cells"] if cell["cell_type"] == "code")
    code = re.sub(r"(?m)^my_seed = .*", f"my_seed = {seed}", code)
    code = re.sub(r"(?m)^.*(Panel\(|\.plot\(|\.report\().*", "", code)
    names, checks, check = {}, {}, Lab.check

    def record(lab, number, answer):
        checks[number] = answer, check(lab, number, answer)
        return DEFAULT

    with (
        TemporaryDirectory() as folder,
        chdir(folder),
        patch.object(Lab, "check", autospec=True, side_effect=record),
        patch.object(wb.Study, "preregistration"),
    ):
        exec(code, names)
    return names["lab"], checks


@cache
def solved(number):
    return run(notebook(number), 20_270_431)


@pytest.mark.parametrize("number", EXERCISES)
def test_the_solutions_pass_with_another_seed(number):
    lab, checks = solved(number)
    assert {n: feedback.correct for n, (_, feedback) in checks.items()} == dict.fromkeys(
        range(1, EXERCISES[number] + 1), True
    )
    assert f"{EXERCISES[number]} of {EXERCISES[number]} exercises" in repr(lab)
    assert wb.labs.pool(lab.result()).ds["seed"].item() == lab.seed


@pytest.mark.parametrize("number", EXERCISES)
def test_the_students_copy_runs_and_passes_nothing(number):
    lab, checks = run(students_copy(notebook(number)), 5)
    assert len(checks) == EXERCISES[number]
    assert all(not feedback and "no answer yet" in repr(feedback) for _, feedback in checks.values())
    assert lab.result().startswith("Nothing to hand in")


def wrong_answers(right):
    if isinstance(right, str):
        others = ["a", "b", "c", "A4", "sleepy", "sleep--joy > 0", "A1--A2 > A2--A3 > 0"]
        return [*(other for other in others if other != right), 0.5]
    if hasattr(right, "hypotheses"):
        return ["yes", True]
    off = 0.05 + abs(float(right)) / 5
    return [float(right) + off, float(right) - off]


@pytest.mark.parametrize("number", EXERCISES)
def test_wrong_answers_fail_with_a_hint(number):
    lab, checks = solved(number)
    for exercise, (right, _) in checks.items():
        for answer in [*wrong_answers(right), *JUNK]:
            feedback = lab.check(exercise, answer)
            assert not feedback, (exercise, answer)
            assert "hint" in repr(feedback).lower()
        assert lab.check(exercise, right)


@pytest.mark.parametrize("number", EXERCISES)
def test_numbers_pass_as_they_are_read_off_the_screen(number):
    lab, checks = solved(number)
    for exercise, (right, _) in checks.items():
        if not isinstance(right, str) and not hasattr(right, "hypotheses"):
            shown = f"{float(right):.2f}" if abs(right) > 0.2 else f"{float(right):.2g}"
            assert lab.check(exercise, shown), (exercise, shown)
            assert lab.check(exercise, right)


def test_a_common_mistake_is_named():
    lab = wb.labs.start(1, 3)
    data = lab.data
    left = data["gloomy"] - np.polyval(np.polyfit(data["grouchy"], data["gloomy"], 1), data["grouchy"])
    assert "gloomy alone" in repr(lab.check(2, left.corr(data["irritable"])))
    assert "300 edges" in repr(wb.labs.start(2, 3).check(1, 300 / 50))


def test_a_hypothesis_needs_the_right_signs_in_any_spelling():
    lab, checks = solved(3)
    right = checks[2][0]
    assert "sign" in repr(lab.check(2, right.translate(str.maketrans("<>", "><"))))
    assert "with &" in repr(lab.check(2, right.replace("&", ";")))
    assert "exercise 2" in repr(lab.check(3, checks[3][0]))
    assert lab.check(2, re.sub(r"(\w+)--(\w+)", r"\2--\1", right))


def test_each_seed_has_its_own_data_and_always_the_same():
    first, again, other = (wb.labs.start(1, seed).data for seed in (8, 8, 9))
    assert first.equals(again)
    assert not first.equals(other)


def test_checks_leave_the_seal_alone_and_refuse_a_post_hoc_registration():
    checks = solved(4)[1]
    lab = wb.labs.start(4, solved(4)[0].seed)
    assert all(lab.check(exercise, checks[exercise][0]) for exercise in (1, 2, 3))
    assert lab.study.log["step"].tolist() == ["data"]
    assert lab.check(5, lab.study.register(checks[3][0]))
    assert "sealed" in repr(lab.check(7, checks[7][0]))
    lab.study.confirm()
    assert "post hoc" in repr(lab.check(5, lab.study.register(checks[3][0], prior_sd=0.5)))


def test_noise_is_confirmed_on_the_same_rows_and_not_on_fresh_ones():
    lines = [run(notebook(3), seed)[0].result() for seed in range(10)]
    same, fresh = wb.labs.pool(lines).ds["value"].values.T
    assert same.min() > 10
    assert np.median(fresh) < 1 / 3


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: wb.labs.start(1, ...), "three dots"),
        (lambda: wb.labs.start(1, "me"), "whole number"),
        (lambda: wb.labs.start(5, 1), "from 1 to 4"),
        (lambda: wb.labs.start(3, 1).hint(7), "from 1 to 6"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(wb.WorkbenchError, match=message):
        call()
