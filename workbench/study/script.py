"""The Python code that reproduces a study's results. Users' text enters it only through ``repr``."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from workbench.hypotheses.hypothesis import Hypothesis
from workbench.networks.method import Method
from workbench.prediction.schemes import Scheme
from workbench.samples.code import plain
from workbench.samples.sample import Sample
from workbench.study.parts import Part
from workbench.study.state import State

_OPENED = ("confirmation", "combined")


def python(value: Any) -> str:
    """An expression for an argument."""
    if isinstance(value, Method | Scheme):
        return f"wb.{value!r}"
    if isinstance(value, Hypothesis):
        return repr(str(value))
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(python, value))}]"
    if isinstance(value, Mapping):
        return f"{{{', '.join(f'{python(key)}: {python(item)}' for key, item in value.items())}}}"
    return repr(plain(value))


def arguments(*values: Any, **options: Any) -> str:
    """Leaves out the options that cannot change a result."""
    named = (f"{name}={python(value)}" for name, value in options.items() if name not in ("n_jobs", "progress"))
    return ", ".join([*map(python, values), *named])


def call(function: str, first: str, *values: Any, **options: Any) -> str:
    return f"{function}({', '.join(filter(None, [first, arguments(*values, **options)]))})"


def script(state: State, names: Iterable[str], path: Path | None) -> str:
    """Code that ends with a variable for each of the named results, and for the results that they rest on."""
    wanted = set(names)
    if any("(network" in state.calls.get(name, "").partition(",")[0] for name in wanted):
        wanted.add("network")
    steps = [f"{name} = {state.calls[name]}" for name in state.latest.present() if name in wanted]
    imports = ["import workbench as wb"]
    if "combined" in wanted and state.design.exploration is not None:
        imports.append("from workbench.study.pooling import pool")
    return "\n".join([*imports, "", *_data(state, bool(wanted.intersection(_OPENED)), path), *steps, ""])


def _data(state: State, opened: bool, path: Path | None) -> list[str]:
    """Define ``exploration`` and, if they are needed, the ``sealed`` data that were confirmed on."""
    design, lines = state.design, []
    parts = {"exploration": design.exploration, "sealed": state.opened if opened else None}
    if isinstance(design.sample, Sample) and design.sample.origin and not design.basis:
        split = call("wb.split", "sample", **design.split_arguments)
        lines += [f"sample = {design.sample.origin}", f"exploration, sealed = {split}"]
        parts = {} if state.opened is design.confirmation else {"sealed": parts["sealed"]}
    codes = {name: origin(part) for name, part in parts.items() if part is not None}
    if not all(codes.values()):
        advice = "# `study` is your study. To run this elsewhere, save it and begin with study = wb.load(its path)."
        lines.append(advice if path is None else f"study = wb.load({str(path)!r})")
    held = {"exploration": "study.exploration", "sealed": "study.confirmation"}
    return lines + [f"{name} = {code or held[name]}" for name, code in codes.items()]


def origin(part: Part) -> str | None:
    """An expression for some data, unless they came from a DataFrame."""
    if isinstance(part, Sample):
        return part.origin
    known = all(sample.origin for sample in part.values())
    return f"{{{', '.join(f'{name!r}: {sample.origin}' for name, sample in part.items())}}}" if known else None
