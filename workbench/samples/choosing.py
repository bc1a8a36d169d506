"""Which columns of a table become nodes, and why the others do not."""

import re
from collections import Counter
from dataclasses import dataclass, field

import pandas as pd

from workbench.samples import roles
from workbench.samples.ambiguity import Ambiguous
from workbench.samples.answers import Answers, Codes, Levels, is_numeric, levels_of, read_answers
from workbench.samples.columns import as_list, as_name, select_columns, stem
from workbench.samples.communities import listed_items
from workbench.samples.names import BACKGROUND, IDENTIFIERS, named_roles
from workbench.samples.options import Options
from workbench.validate import listing

NO_COMMUNITY, OTHER_USE = "in no community", "covariate, cluster or id"
HOW_TO_USE = " To use one, name it in items= or covariates=."
_SCALE_WORDS = re.compile(
    r"\b(never|rarely|seldom|sometimes|often|always|(dis)?agree|not at all|mild|moderate(ly)?|severe|somewhat|very)\b"
)


@dataclass
class Choice:
    """The columns that may still become nodes."""

    names: list[str]
    named: set[str]  # those that the user asked for by name, which nothing rules out
    wanted: list[str] | None  # the communities' items, where they stand in for items=
    background: dict[str, bool]  # the columns named like background, and whether that leaves no doubt
    people: list[str]  # the columns that identify a person
    answers: dict[str, Answers] = field(default_factory=dict)
    levels: dict[str, Levels | None] = field(default_factory=dict)
    left_out: dict[str, str] = field(default_factory=dict)  # with the reason

    def leave_out(self, reasons: dict[str, str]) -> None:
        reasons = {name: reasons[name] for name in self.names if name in reasons and name not in self.named}
        self.left_out |= reasons
        self.names = [name for name in self.names if name not in reasons]
        self.answers = {name: column for name, column in self.answers.items() if name not in reasons}


def left_out_notes(left_out: dict[str, str]) -> list[str]:
    notes = []
    for reason in dict.fromkeys(left_out.values()):
        names = listing((name for name, why in left_out.items() if why == reason), most=40)
        notes.append(f"Left out {names} ({reason}).{HOW_TO_USE * (reason == BACKGROUND)}")
    return notes


def other_uses(columns: list[str], options: Options) -> list[list[str]]:
    """The covariates, the cluster column and the ID column."""
    return [select_columns(given, columns, "column") for given in (options.covariates, options.cluster, options.id)]


def still_left_out(left_out: dict[str, str], nodes: list[str], columns: list[str], options: Options) -> dict[str, str]:
    """The reasons that still hold under other options."""
    taken = {name for names in other_uses(columns, options) for name in names}
    return {name: why for name, why in left_out.items() if name not in nodes and (name in taken) == (why == OTHER_USE)}


def choose_columns(table: pd.DataFrame, columns: list[str], options: Options, taken: list[str]) -> Choice:
    """Rule out what names and text show not to be items. A pattern in ``items`` is sifted like a whole table."""
    asked, wanted = as_list(options.items), None
    if options.items is None:
        asked = listed_items(options.communities, columns)
        wanted = select_columns(asked, columns, "item") or None
    names = columns if options.items is None else select_columns(asked, columns, "item")
    named = set(map(as_name, asked))
    suggested = named_roles(columns, options.labels)
    people = roles.person_columns(table, suggested)
    if not people and columns and columns[0] not in suggested and roles.numbers_people_in_waves(table[columns[0]]):
        people = columns[:1]
    kept = [name for name in names if name not in taken]
    choice = Choice(kept, named, wanted, roles.named_background(suggested), people)
    choice.left_out = {name: OTHER_USE for name in taken if name in named}
    choice.leave_out(roles.roles_by_name(table, suggested) | dict.fromkeys(people, IDENTIFIERS))
    others = {name for name, dtype in zip(columns, table.dtypes.tolist(), strict=True) if not is_numeric(dtype)}
    if others:
        _read_text(table, [name for name in choice.names if name in others], choice, options)
    return choice


def _read_text(table: pd.DataFrame, names: list[str], choice: Choice, options: Options) -> None:
    background, reasons = choice.background, {}
    for name in names:
        if name not in choice.named and (role := roles.role_of_text(table[name])):
            reasons[name] = role
        elif name not in choice.named and background.get(name):
            reasons[name] = BACKGROUND
        else:
            levels = levels_of(table[name], options)
            choice.answers[name] = answers = read_answers(table[name], Codes.of(name, options), levels)
            choice.levels[name] = levels if "levels" in answers.how else None
    choice.leave_out(reasons)
    stems = Counter(map(stem, choice.names))
    uses = Counter(word for column in choice.answers.values() for word in column.words)

    def is_item(name: str, column: Answers) -> bool:
        if not column.words or (column.mostly_numbers and name not in background):
            return True
        if len(column.words) > 2 * roles.MOST_LEVELS:
            return not column.unread
        if column.how and len(column.words) - len(column.unread) > max(len(column.unread), 1):
            return True
        # Text is taken for answers where other columns have it too, or its name or its words suggest a scale.
        shared = sum(uses[word] > 1 for word in column.words)
        rated = sum(_SCALE_WORDS.search(word) is not None for word in column.words)
        recurs = len(column.words) <= roles.MOST_LEVELS and 2 * len(column.words) < table[name].count()
        in_scale = stems[stem(name)] > 1 and recurs and len(column.words) > 1
        return in_scale or max(shared, rated) >= max(2, len(column.words) / 2)

    choice.leave_out({name: roles.TEXT for name, column in choice.answers.items() if not is_item(name, column)})


def leave_out_background(choice: Choice, ends: dict[str, tuple[float, float]]) -> list[str]:
    """Leave out age, gender and the like. Returns a note on those that are kept because they look like items."""
    background = choice.background
    doubted = [name for name in choice.names if name in background and name not in choice.named]
    if not doubted:
        return []
    others = [ends[name] for name in choice.names if name not in background]
    kept = [name for name in doubted if roles.on_the_items_scale(ends[name], others, background[name])]
    choice.leave_out({name: BACKGROUND for name in doubted if name not in kept})
    remark = f"Kept {listing(kept)}, coded like the items. If that is background, leave it out with items=."
    return [remark] if kept and choice.wanted is None else []


def leave_out_unlisted(choice: Choice) -> None:
    """Where communities stand in for ``items``, keep theirs alone; but refuse if one or two seem forgotten."""
    if choice.wanted is None:
        return
    listed = [name for name in choice.names if name in choice.wanted]
    unlisted = [name for name in choice.names if name not in choice.wanted]
    stems = set(map(stem, listed))
    forgotten = [name for name in unlisted if stem(name) in stems or len(stems) == len(listed)]
    if 0 < len(forgotten) <= 2:
        raise Ambiguous(
            f"No community has {listing(forgotten)}. Add each to a community, or leave it out with items=.",
            "items",
            listed,
            forgotten,
        )
    choice.leave_out(dict.fromkeys(unlisted, NO_COMMUNITY))
