"""Reading a set of hypotheses, and matching its names to a sample's nodes and groups."""

import re
from collections.abc import Collection, Iterable, Mapping
from functools import partial
from typing import Any

from workbench.errors import WorkbenchError
from workbench.hypotheses.grammar import check_edge_count, read_chains, splits_at_dots, unquoted
from workbench.hypotheses.hypothesis import Hypothesis
from workbench.hypotheses.terms import Chain, Edge
from workbench.samples.columns import as_list
from workbench.validate import listing, unknown

MOST_HYPOTHESES = 30
MOST_CHARACTERS = 50_000

Hypotheses = str | Hypothesis | Iterable[str | Hypothesis] | Mapping[str, str | Hypothesis]


def parse_hypotheses(
    hypotheses: Hypotheses, nodes: Iterable[str] | None = None, groups: Iterable[str] | None = None
) -> list[Hypothesis]:
    """Read hypotheses, and refuse any that could not be tested. It needs no data.

    Parameters
    ----------
    hypotheses : str, list or dict
        Text, with hypotheses separated by ``;`` or new lines; or a list of texts; or texts by name.
        Those without a name become ``H1``, ``H2``, … by position.
    nodes : list of str, optional
        The nodes that may be named.
    groups : list of str, optional
        The groups, if edges are written as ``women.A5--E4``.

    Examples
    --------
    >>> wb.parse_hypotheses("A5--E4 > A3--E3 > 0; small: -.1 < A5--E4 < .1")
    [Hypothesis('H1: A5--E4 > A3--E3 > 0'), Hypothesis('small: -0.1 < A5--E4 < 0.1')]
    """
    known = None if nodes is None else [str(node) for node in as_list(nodes)]
    names = None if groups is None else [str(group) for group in as_list(groups)]
    make_edge = partial(_edge, nodes=known, groups=names)
    entries = _texts(hypotheses)
    if sum(len(text) for _, text in entries) > MOST_CHARACTERS:
        raise WorkbenchError(f"The hypotheses are longer than the limit of {MOST_CHARACTERS:,} characters.")
    found: list[tuple[str | None, list[Chain]]] = []
    for key, text in entries:
        read = read_chains(text, make_edge)
        if key is not None and len(read) != 1:
            raise WorkbenchError(f"{key!r} must name one hypothesis, not {len(read)}. Join constraints with &.")
        found += [(name if key is None else key, chains) for name, chains in read]
    if not found:
        raise WorkbenchError('There is no hypothesis. Write one such as "A--B > C--D > 0".')
    if len(found) > MOST_HYPOTHESES:
        raise WorkbenchError(f"There are {len(found):,} hypotheses, and the limit is {MOST_HYPOTHESES}.")
    parsed = [Hypothesis(name or f"H{place}", chains) for place, (name, chains) in enumerate(found, start=1)]
    check_edge_count(len({edge for hypothesis in parsed for edge in hypothesis.edges}))
    _check_distinct(parsed)
    return parsed


def _texts(hypotheses: Any) -> list[tuple[str | None, str]]:
    entries: list[tuple[str | None, Any]]
    if hasattr(hypotheses, "items"):
        entries = [(str(key), value) for key, value in hypotheses.items()]
    else:
        entries = [(None, value) for value in ([None] if hypotheses is None else as_list(hypotheses))]
    for key, value in entries:
        if key is not None and isinstance(value, Mapping):
            raise WorkbenchError(f"These are several sets of hypotheses. Choose one, as in proposals[{key!r}].")
        if not isinstance(value, str | Hypothesis):
            raise WorkbenchError(f'A hypothesis is text, such as "A--B > C--D > 0", not a {type(value).__name__}.')
    return [(key, str(value)) for key, value in entries]


def _check_distinct(hypotheses: list[Hypothesis]) -> None:
    for place, hypothesis in enumerate(hypotheses):
        if hypothesis.name.casefold() == "complement":
            raise WorkbenchError(f"The name {hypothesis.name!r} is kept for what no hypothesis covers. Choose another.")
        if not hypothesis.name.isprintable():
            raise WorkbenchError(f"The name {hypothesis.name!r} has characters that cannot be shown. Choose another.")
        for earlier in hypotheses[:place]:
            if earlier.name == hypothesis.name:
                raise WorkbenchError(f"Two hypotheses are named {earlier.name!r}. Give each its own name.")
            if earlier == hypothesis:
                raise WorkbenchError(
                    f"{hypothesis.name} ({hypothesis.text}) repeats {earlier.name}: they say the same. Remove one."
                )


def _edge(first: str, second: str, nodes: list[str] | None, groups: list[str] | None) -> Edge:
    group = None
    if groups is not None:
        group, first = _group(first, nodes, groups)
    edge = Edge(_node(first, nodes), _node(second, nodes), group)
    if edge.node == edge.other:
        raise WorkbenchError(f"{edge} joins {edge.node!r} to itself. An edge needs two different nodes.")
    return edge


def _node(written: str, nodes: list[str] | None) -> str:
    name = unquoted(written)
    if nodes is None or name in nodes:
        return name
    # BGGM numbers the columns from 1. Where any is named by a number, that reading would be a guess.
    if re.fullmatch("[0-9]{1,4}", written) and 0 < int(written) <= len(nodes) and not any(map(str.isdigit, nodes)):
        return nodes[int(written) - 1]
    raise unknown("node", name[:200], nodes)


def _group(written: str, nodes: Collection[str] | None, groups: list[str]) -> tuple[str, str]:
    """The group that an edge starts with, and the rest of it."""
    splits = splits_at_dots(written)
    readings = [(group, rest) for group, rest in splits if group in groups]
    fitting = [(group, rest) for group, rest in readings if nodes is None or unquoted(rest) in nodes]
    if len(fitting) > 1:
        raise WorkbenchError(
            f"{written!r} could be in the group {listing(group for group, _ in fitting)}. "
            "Put the group and the node in backticks."
        )
    if readings:
        return (fitting or readings)[0]
    if nodes is None or unquoted(written) not in nodes:
        # BGGM writes g1_A--B for an edge in the first group.
        if (numbered := re.fullmatch("g([0-9]{1,3})_(.+)", written)) and 0 < int(numbered[1]) <= len(groups):
            return groups[int(numbered[1]) - 1], numbered[2]
        if splits:
            raise unknown("group", splits[0][0][:200], groups)
    raise WorkbenchError(
        f"The edge from {unquoted(written)!r} has no group. Start each edge with one of {listing(groups)} and a dot, "
        "as in women.A--B > men.A--B."
    )
