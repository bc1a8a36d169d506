"""How a sample's answers become numbers, kept so that new rows are coded alike."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from workbench.errors import WorkbenchError
from workbench.samples.ambiguity import Ambiguous
from workbench.samples.answers import Answers, Codes, Levels, is_numeric, key, read_answers
from workbench.samples.columns import as_list, select_columns, stem, with_text_names
from workbench.samples.options import Options
from workbench.samples.roles import MOST_LEVELS
from workbench.stats.arrays import Floats
from workbench.validate import check_number, counted, listing

_BLOCK = 2**19  # cells that are converted at a time, so that a large table is copied only once


@dataclass(frozen=True)
class Coding:
    nodes: list[str]
    options: Options
    levels: dict[str, Levels | None]  # of the items that came as text
    mirrors: dict[str, float]  # a reversed answer is this less the answer

    def apply(self, frame: pd.DataFrame) -> Floats:
        """The items of any rows, however few. Nothing is learnt from them, and only unreadable text is refused."""
        return self.read(frame)[0]

    def read(self, frame: pd.DataFrame) -> tuple[Floats, list[str]]:
        """The same, with notes on the cells that became missing."""
        table = with_text_names(frame)
        if absent := [node for node in self.nodes if node not in table.columns]:
            raise WorkbenchError(f"These rows have no column {listing(absent)}. Give them every item of the sample.")
        answers = {
            node: read_answers(table[node], Codes.of(node, self.options), self.levels.get(node))
            for node, dtype in table.dtypes[self.nodes].items()
            if not is_numeric(dtype)
        }
        check_all_read(answers, self.options)
        values = gather(table, self.nodes, answers)
        coded = blank_codes(values, self.nodes, answers, self.options)
        self.reverse(values)
        return values, cell_notes(answers, coded)

    def reverse(self, values: Floats) -> None:
        for node, mirror in self.mirrors.items():
            column = values[:, self.nodes.index(node)]
            np.subtract(mirror, column, out=column)


def gather(table: pd.DataFrame, names: list[str], answers: Mapping[str, Answers]) -> Floats:
    """A new C-contiguous array of the numeric columns and of those that were read from text."""
    values = np.empty((len(table), len(names)))
    numeric = [j for j, name in enumerate(names) if name not in answers]
    everything = not answers and names == table.columns.tolist()
    positions = [] if everything else table.columns.get_indexer([names[j] for j in numeric])
    step = max(_BLOCK // max(len(names), 1), 1)
    for start in range(0, len(table), step):
        block = table.iloc[start : start + step] if len(table) > step else table
        block = block if everything else block.take(positions, axis=1)
        values[start : start + step, numeric if answers else slice(None)] = block.to_numpy(dtype=float)
    for j, name in enumerate(names):
        if name in answers:
            values[:, j] = answers[name].values
    return values


def blank_codes(values: Floats, names: list[str], answers: Mapping[str, Answers], options: Options) -> dict[str, int]:
    """Make the missing codes NaN, and count them in each column."""
    if options.missing_codes is None:
        return {}
    counts = {}
    for j, name in enumerate(names):
        if name in answers:
            counts[name] = answers[name].coded
        else:
            coded = np.isin(values[:, j], Codes.of(name, options).numbers)
            values[coded, j] = np.nan
            counts[name] = int(coded.sum())
    return counts


def cell_notes(answers: Mapping[str, Answers], coded: Mapping[str, int]) -> list[str]:
    markers = {name: column.markers for name, column in answers.items()}
    return [
        f"Made {counted(found.total(), 'cell')} with {what} missing, in {listing(found)}."
        for counts, what in [(markers, "a marker such as N/A or #NULL!"), (coded, "a missing code")]
        if (found := +Counter(counts))
    ]


def check_all_read(answers: Mapping[str, Answers], options: Options) -> None:
    """Refuse the first kind of text that has no score, for all the items that have it."""
    unread = {name: column for name, column in answers.items() if column.unread}
    if not unread:
        return
    name, first = next(iter(unread.items()))
    stray = first.mostly_numbers or bool(first.how)
    shared = {key(text) for text in first.unread}
    alike = {
        other: column.unread
        for other, column in unread.items()
        if (column.mostly_numbers or bool(column.how)) == stray and (stray or shared & set(map(key, column.unread)))
    }
    texts = sorted({key(text): text for column in alike.values() for text in column}.values())
    if stray:
        example = texts[:MOST_LEVELS]
        others = "scored answers" if first.how else "numbers"
        raise Ambiguous(
            f"Beside the {others} in {listing(alike)} there is other text: {listing(texts)}. If that means no answer, "
            f"add missing_codes={example}. Otherwise correct it, or score each text with levels={{text: score}}.",
            "missing_codes",
            texts,
            alike,
        )
    if len(first.unread) > 2 * MOST_LEVELS:
        raise WorkbenchError(f"{name!r} holds text, not answers on a scale. Leave it out with items=.")
    form = "levels=[…]" if options.levels is None else f"levels={{{name!r}: […], …}}, one list for each scale"
    raise Ambiguous(
        f"The answers in {listing(alike)} are text of unknown order: {listing(texts, most=2 * MOST_LEVELS)}. "
        f"List them from lowest to highest with {form}, or leave those columns out with items=.",
        "levels",
        texts,
        alike,
    )


def find_mirrors(
    reverse: Any, nodes: Sequence[str], ends: Mapping[str, tuple[float, float]], levels: Mapping[str, Levels | None]
) -> dict[str, float]:
    """For each item to reverse, the sum of its scale's two ends."""
    mirrors = {}
    for wanted in as_list(reverse):
        for node in select_columns([wanted], nodes, "item to reverse"):
            low, high = ends[node]
            if isinstance(reverse, Mapping):
                given = [check_number("An end of a scale", end) for end in as_list(reverse[wanted])]
                if len(given) != 2:
                    raise WorkbenchError(f"reverse takes the scale's two ends, such as {{{node!r}: (1, 5)}}.")
                if low < min(given) or high > max(given):
                    raise WorkbenchError(f"{node!r} has answers outside {reverse[wanted]}. Check the ends in reverse.")
                low, high = given
            elif scale := levels.get(node):
                low, high = min(scale.scores.values()), max(scale.scores.values())
            else:
                low, high = scale_ends(node, ends)
            mirrors[node] = low + high
    return mirrors


def scale_ends(node: str, ends: Mapping[str, tuple[float, float]]) -> tuple[float, float]:
    """An item's lowest and highest answer or, if most items of its scale reach further, theirs."""
    peers = [pair for other, pair in ends.items() if stem(other) == stem(node)]
    (low, high), count = Counter(peers).most_common(1)[0]
    return (low, high) if 2 * count > len(peers) and low <= ends[node][0] and ends[node][1] <= high else ends[node]
