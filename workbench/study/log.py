"""The log of a study's steps."""

from dataclasses import astuple, dataclass, replace
from datetime import UTC, datetime
from itertools import takewhile

import pandas as pd

POST_HOC = "post hoc"
PRACTICE = "This is a practice study. It can be started over, so its results are not a real test."
DATA, LOOK, LINK = "data", "confirm", "link"
_ADJUSTED = ("explore", "bridges", "centrality")  # the steps that follow a slider


def now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%d %H:%M:%S UTC")


@dataclass(frozen=True)
class Entry:
    time: str
    step: str
    detail: str
    times: int = 1  # how many settings in a row this entry stands for; ``detail`` is the last
    mark: str = ""


Log = tuple[Entry, ...]


def append(log: Log, step: str, detail: str, mark: str = "") -> Log:
    return (*log, Entry(now(), step, detail, mark=mark))


def since_data(log: Log) -> list[Entry]:
    """The entries about the present data, newest first."""
    return list(takewhile(lambda entry: entry.step != DATA, reversed(log)))


def append_data(log: Log, detail: str) -> Log:
    """Changes of data with no step between them make one entry."""
    if log and log[-1].step == DATA:
        return (*log[:-1], Entry(now(), DATA, detail, log[-1].times + 1))
    return append(log, DATA, detail)


def append_analysis(log: Log, step: str, detail: str) -> Log:
    """A step that was done before adds nothing, and a run of settings of one method makes one entry."""
    recent = since_data(log)
    if any((entry.step, entry.detail) == (step, detail) for entry in recent):
        return log
    for back, entry in enumerate(takewhile(lambda entry: entry.step in _ADJUSTED, recent), start=1):
        if entry.step == step:
            if entry.detail.partition("(")[0] != detail.partition("(")[0]:
                break
            at = len(log) - back
            return (*log[:at], replace(entry, time=now(), detail=detail, times=entry.times + 1), *log[at + 1 :])
    return append(log, step, detail)


def to_frame(log: Log) -> pd.DataFrame:
    return pd.DataFrame([astuple(entry) for entry in log], columns=["time", "step", "detail", "times", "mark"])
