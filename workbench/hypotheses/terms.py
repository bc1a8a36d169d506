"""The parts of a hypothesis: edges, sums of them, and chains of comparisons. ``str`` of each is its text."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workbench.stats.arrays import Floats


def quoted(name: str, bare: str = r"[^\W\d]\w*") -> str:
    """A name, in backticks unless it matches ``bare``. A backtick within it is doubled."""
    return name if re.fullmatch(bare, name) else "`" + name.replace("`", "``") + "`"


def number_text(value: float) -> str:
    return np.format_float_positional(value + 0.0, trim="-")


@dataclass(frozen=True, eq=False)
class Edge:
    """Two nodes, in one of several groups if ``group`` is set. It equals its reverse, and unpacks as its nodes."""

    node: str
    other: str
    group: str | None = None

    @cached_property
    def key(self) -> tuple[str, str, str]:
        return min(self), max(self), self.group or ""

    def __iter__(self) -> Iterator[str]:
        return iter((self.node, self.other))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Edge) and self.key == other.key

    def __hash__(self) -> int:
        return hash(self.key)

    def __str__(self) -> str:
        if self.group is None:
            return "--".join(quoted(node, r"[^\W\d][\w.]*") for node in self)
        return f"{quoted(self.group)}.{quoted(self.node)}--{quoted(self.other)}"


@dataclass(frozen=True)
class Term:
    """A weighted sum of edges, plus a constant."""

    weights: tuple[tuple[Edge, float], ...] = ()
    constant: float = 0.0

    @property
    def edge(self) -> Edge | None:
        """The edge, if the term is just one."""
        plain = len(self.weights) == 1 and self.weights[0][1] == 1 and not self.constant
        return self.weights[0][0] if plain else None

    def __add__(self, other: "Term") -> "Term":
        weights = dict(self.weights)
        for edge, weight in other.weights:
            weights[edge] = weights.get(edge, 0) + weight
        return Term._rounded(weights.items(), self.constant + other.constant)

    def __mul__(self, factor: float) -> "Term":
        return Term._rounded(((edge, weight * factor) for edge, weight in self.weights), self.constant * factor)

    @staticmethod
    def _rounded(weights: Iterable[tuple[Edge, float]], constant: float) -> "Term":
        # So that 0.1 + 0.2 is 0.3, in print and when it should cancel.
        return Term(tuple((edge, round(weight, 12)) for edge, weight in weights), round(constant, 12))

    def __str__(self) -> str:
        parts = [(w, f"{edge}" if abs(w) == 1 else f"{number_text(abs(w))}*{edge}") for edge, w in self.weights]
        if self.constant or not parts:
            parts.append((self.constant, number_text(abs(self.constant))))
        (weight, first), *rest = parts
        return "-" * (weight < 0) + first + "".join(f" {'-' if w < 0 else '+'} {text}" for w, text in rest)


@dataclass(frozen=True)
class Chain:
    """Tiers of terms. Every term of ``tiers[i]`` stands in ``operators[i]`` (>, < or =) to all of the next tier."""

    tiers: tuple[tuple[Term, ...], ...]
    operators: tuple[str, ...]

    @staticmethod
    def of_row(edges: Sequence[Edge], row: Floats) -> "Chain":
        """The inequality [R | r], written without a minus sign before any edge."""
        *weights, bound = (row / np.abs(row[:-1][row[:-1] != 0]).min()).round(6).tolist()
        larger, smaller = (
            tuple((edge, abs(weight)) for edge, weight in zip(edges, weights, strict=True) if sign * weight > 0)
            for sign in (1, -1)
        )
        if larger:
            return Chain(((Term(larger),), (Term(smaller, bound),)), (">",))
        return Chain(((Term(smaller),), (Term((), -bound),)), ("<",))

    def links(self) -> Iterator[tuple[tuple[Term, ...], str, tuple[Term, ...]]]:
        return zip(self.tiers, self.operators, self.tiers[1:], strict=False)

    def __str__(self) -> str:
        first, *rest = (str(tier[0]) if len(tier) == 1 else f"({', '.join(map(str, tier))})" for tier in self.tiers)
        return first + "".join(f" {operator} {tier}" for operator, tier in zip(self.operators, rest, strict=True))

    def sentence(self) -> str:
        return ", and ".join(_clause(*link) for link in self.links())


def _words(tier: tuple[Term, ...]) -> str:
    names = [_term_words(term) for term in tier]
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def _term_words(term: Term) -> str:
    if edge := term.edge:
        return f"{edge.node}–{edge.other}" + ("" if edge.group is None else f" in {edge.group}")
    return f"({term})" if term.weights else str(term)


def _clause(left: tuple[Term, ...], operator: str, right: tuple[Term, ...]) -> str:
    if not any(term.weights for term in left):
        left, operator, right = right, {">": "<", "<": ">", "=": "="}[operator], left
    verb = {1: "is", 2: "are both"}.get(len(left), "are all")
    if right == (Term(),):
        return f"{_words(left)} {verb} " + {">": "positive", "<": "negative", "=": "zero"}[operator]
    relation = {">": "greater than", "<": "less than", "=": "equal to"}[operator]
    return f"{_words(left)} {verb} {relation} {'each of ' * (len(right) > 1)}{_words(right)}"
