"""One job to time. Each ``cases_*.py`` beside this file lists some in ``CASES``."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Case:
    name: str
    prepare: Callable[[], Callable[[], object]]  # untimed; returns the call to time
    target: float | None = None  # seconds, for a warm call
    long: bool = False  # takes many seconds, so it runs once, and only with --long
