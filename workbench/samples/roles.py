"""Columns that are not items: identifiers, timestamps, a survey platform's own columns, and background."""

import re
from functools import lru_cache
from statistics import median

import numpy as np
import pandas as pd

from workbench.samples.cells import is_blank, is_number, plain
from workbench.samples.columns import words
from workbench.stats.arrays import Floats

IDENTIFIERS, TIMES, METADATA = "identifiers", "dates and times", "the survey's metadata"
BACKGROUND, TEXT, EMPTY = "background variables", "text", "empty"
MOST_LEVELS = 12  # a column with more distinct texts is not a rating scale

# Each platform's columns, run together in lower case. A name counts only beside the platform's signature,
# because "progress" or "status" may be an item elsewhere.
_PLATFORMS = {
    "Qualtrics": (
        r"responseid|recordeddate|distributionchannel|durationinseconds|locationlatitude|recipientemail",
        r"status|progress|finished|responsetype|responseset|recipient\w+|external(data)?reference|userlanguage"
        r"|location(longitude|accuracy)|q(recaptcha|relevantid|ballot|total|url|duplicate)\w*|sc0|fl\d+do\w*"
        r"|\w+(firstclick|lastclick|pagesubmit|clickcount)|\w+\ddo(\d+|q\d\w*)?|\w+\dtext",
    ),
    "REDCap": (r"recordid|studyid|redcap\w+", r"(?!incomplete)\w*complete\d*|eventname|repeatinst\w+|surveyidentifier"),
    "SoSci Survey": (
        r"questnnr|lastdata|timersi|timesum",
        r"serial|ref|mode|language|started|time\d{3}|mailsent|status|finished|qviewer|lastpage|maxpage|missing"
        r"|missrel|degtime",
    ),
    "LimeSurvey": (r"submitdate|startlanguage", r"lastpage|seed|token|refurl|interviewtime|grouptime\d+"),
}
_PERSON = r"participant|subject|subj|respondent|person|patient|record|response|case|user|worker|student|pupil|child"
_NAMES = {
    "person": rf"id|p ?id|pp ?n|vpn?|seqn|prolific p?id|({_PERSON}) ?(id|no|nr|num|number|code)",
    "perhaps person": _PERSON,
    "perhaps identifier": r".* id|id [a-z ]+",
    IDENTIFIERS: r"unnamed \d+|row ?(names?|number)|uu?id|e ?mail( address)?|ip ?addr(ess)?"
    r"|(zip|post|postal) ?code|zip|(tele)?phone (no|number)|latitude|longitude",
    TIMES: r".*time ?stamp|date ?(time|stamp)?|(start|end|birth|test|interview|survey) ?date|date of .*|dob"
    r"|(start|end|completion) ?time|duration (in )?(s|secs?|seconds)",
    METADATA: r"(informed )?consent|attention ?check ?\d*|filter|(sampling|survey) weights?",
    BACKGROUND: r"((participant|subject|respondent|demo|dem|child) )?(age|gender|education|educ?|ethnicity|race)"
    r"( (in )?(years|yrs|group|level|category|cat|code|t\d))?|(fe)?male|nationality|country|marital( status)?"
    r"|birth ?year|year of birth|years of education|alter|geschlecht|bildung|leeftijd|geslacht|edad|sexo|sexe|âge"
    r"|wave|time ?point|cohort",
    # These may as well be something that people rate.
    "perhaps background": r"sex|income|employment|occupation|religion|school|class|site|region|group|condition|arm"
    r"|treatment|time|session|visit|year|form|study|cluster|index",
}
_ROLES = {role: re.compile(pattern) for role, pattern in _NAMES.items()}
_DATE_OR_TIME = re.compile(r"\d{1,4}([-/.])\d{1,2}\1\d{1,4}([ T,].*)?|\d{1,2}:\d\d(:\d\d)?( ?[ap]m)?", re.IGNORECASE)
_SEVERAL_CHOICES = re.compile(r"\d\d?(, ?\d\d?){2,}")
_ADDRESS = re.compile(r"\S+@\S+|\d+(\.\d+){3}|https?://\S+")


def _run_together(name: str) -> str:
    return words(name).replace(" ", "")


def platforms(columns: tuple[str, ...]) -> list[str]:
    """The survey platforms whose exports have columns like these."""
    names = [_run_together(name) for name in columns]
    return [name for name, (sure, _) in _PLATFORMS.items() if any(map(re.compile(sure).fullmatch, names))]


@lru_cache(maxsize=16)
def _named_roles(columns: tuple[str, ...]) -> dict[str, str]:
    own = re.compile("|".join(pattern for platform in platforms(columns) for pattern in _PLATFORMS[platform]) or "(?!)")
    roles = {}
    for name in columns:
        spelt = words(name)
        role = next((role for role, pattern in _ROLES.items() if pattern.fullmatch(spelt)), None)
        if role or own.fullmatch(_run_together(name)):
            roles[name] = role or METADATA
    return roles


def _may_identify(column: pd.Series, fewest: int) -> bool:
    if column.dtype.kind == "f" and (column.dropna() % 1 != 0).any():
        return False
    return fewest == 0 or column.nunique() >= fewest


def person_columns(table: pd.DataFrame, columns: tuple[str, ...]) -> list[str]:
    """The columns whose name and values say that they identify a person."""
    fewest = {"person": 0, "perhaps person": min(MOST_LEVELS, len(table))}
    return [
        name
        for name, role in _named_roles(columns).items()
        if role in fewest and _may_identify(table[name], fewest[role])
    ]


def roles_by_name(table: pd.DataFrame, columns: tuple[str, ...]) -> dict[str, str]:
    """The columns that their names rule out. Background is judged later, beside the items."""
    sure = {name: role for name, role in _named_roles(columns).items() if role in (IDENTIFIERS, TIMES, METADATA)}
    perhaps = [name for name, role in _named_roles(columns).items() if role == "perhaps identifier"]
    many = [name for name in perhaps if _may_identify(table[name], min(MOST_LEVELS, len(table)))]
    return sure | dict.fromkeys([*person_columns(table, columns), *many], IDENTIFIERS)


def named_background(columns: tuple[str, ...]) -> dict[str, bool]:
    """The columns named like background variables, and whether the name leaves no doubt."""
    roles = _named_roles(columns)
    return {
        name: role == BACKGROUND
        for name, role in roles.items()
        if role in (BACKGROUND, "perhaps background", "perhaps identifier")
    }


def role_of_text(column: pd.Series) -> str | None:
    """What a column that is not numeric holds, judged by its first cells; None if those may be answers."""
    if column.dtype.kind in "mM" or isinstance(column.dtype, pd.PeriodDtype):
        return TIMES
    cells = [text for cell in column.head(2000).dropna().head(200).tolist() if not is_blank(text := plain(cell))]
    others = [text for text in cells if not is_number(text)]
    if any(map(_SEVERAL_CHOICES.fullmatch, others)):
        return TEXT
    if 2 * len(others) <= len(cells):
        return None
    for role, pattern in [(TIMES, _DATE_OR_TIME), (IDENTIFIERS, _ADDRESS)]:
        if 2 * sum(pattern.fullmatch(text) is not None for text in others) > len(cells):
            return role
    return TEXT if len({text for text in others if not text[0].isdigit()}) > 4 * MOST_LEVELS else None


def roles_by_value(values: Floats, low: Floats, high: Floats) -> dict[int, str]:
    """The columns of numbers that are empty, or number the rows, or count the seconds since 1970."""
    n, p = values.shape
    roles = dict.fromkeys(np.flatnonzero(np.isnan(low)).tolist(), EMPTY)
    found, spans = {}, high - np.where(np.isinf(low), np.nan, low)
    for j in np.flatnonzero((spans >= n - 1) & (low >= 0) & (n >= 10)).tolist():
        if any(1e9 * unit < low[j] and high[j] < 2.5e9 * unit for unit in (1, 1000)):
            found[j] = TIMES
        elif low[j].is_integer() and high[j].is_integer():
            column = values[:, j]
            in_order = n >= 50 and (np.diff(column) > 0).all()
            same_length = n >= 20 and low[j] >= 1e4 and len(f"{low[j]:.0f}") == len(f"{high[j]:.0f}") and j == 0
            if (in_order or same_length or spans[j] == n - 1) and len(pd.unique(np.floor(column))) == n:
                found[j] = IDENTIFIERS
    # Where most columns look so, they are ranks or large measurements.
    ranks = n >= 15 and 2 * (np.abs(spans - n) <= 3).sum() > p
    return roles if ranks or 2 * len(found) > p else roles | found


def on_the_items_scale(ends: tuple[float, float], others: list[tuple[float, float]], sure: bool) -> bool:
    """Whether a column named like background is coded like the items, and so may be one of them."""
    low, high = ends
    if sure or not others:
        return high - low == 1 and 2 * others.count(ends) > len(others)  # all is yes or no
    usual = median(top - bottom for bottom, top in others)
    return low % 1 > 0 or high % 1 > 0 or 0.75 * usual <= high - low <= 1.25 * usual
