"""One hypothesis: its chains of comparisons, and the region of partial correlations that they describe."""

import itertools
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np
import pandas as pd

from workbench.errors import WorkbenchError
from workbench.hypotheses.terms import Chain, Edge, Term, number_text, quoted
from workbench.results.report import Report, Reported
from workbench.stats.arrays import Floats
from workbench.stats.polyhedra import TOLERANCE
from workbench.stats.region import Region

MOST_EDGES = 100
MOST_COMPARISONS = 1_000
_SMALLEST_MULTIPLE, _LARGEST_MULTIPLE = 1e-3, 1e3
BARE_NAME = r"\w(?:[\w .'-]*\w)?"


class Hypothesis(Reported):
    """Constraints on edges. ``wb.parse_hypotheses`` makes these, and ``str`` gives text that parses to the same.

    Two hypotheses are equal when they allow the same partial correlations, whatever their names and spelling.

    Attributes
    ----------
    name : str
    text : str
        The constraints, without the name.
    chains : tuple of Chain
        The parts between ``&``, each with ``tiers`` of terms and the ``operators`` between them.
    edges : list of Edge
        In order of first mention.

    Examples
    --------
    >>> (hypothesis,) = wb.parse_hypotheses("order: A5--E4>(A3--E3,A2--E4)>0")
    >>> print(hypothesis)
    order: A5--E4 > (A3--E3, A2--E4) > 0
    >>> hypothesis.sentence
    'A5–E4 is greater than each of A3–E3 and A2–E4, and A3–E3 and A2–E4 are both positive.'
    >>> round(1 / hypothesis.prior_probability())
    24
    """

    def __init__(self, name: str, chains: Sequence[Chain]) -> None:
        self.name, self.chains = name, tuple(chains)
        terms = [term for chain in chains for tier in chain.tiers for term in tier]
        self.edges = list(dict.fromkeys(edge for term in terms for edge, _ in term.weights))
        comparisons = sum(len(left) * len(right) for chain in chains for left, _, right in chain.links())
        for count, noun, most in [
            (len(self.edges), "edges", MOST_EDGES),
            (comparisons, "comparisons", MOST_COMPARISONS),
        ]:
            if count > most:
                raise WorkbenchError(f"{name} has {count:,} {noun}, and the limit is {most:,}. Test a smaller part.")
        if not self.edges:
            raise self._refusal("names no edge. Write one as two nodes joined by --")
        self._columns = {edge: column for column, edge in enumerate(sorted(self.edges, key=lambda edge: edge.key))}
        for term in terms:
            self._check_numbers(term)
        region = Region.of(self._rows("="), self._rows("><"))
        if region is None:
            raise self._refusal("contradicts itself: no partial correlations could meet all of it. Check its signs")
        if region.is_sliver:
            raise self._refusal("allows a range narrower than 0.00001. Widen it, or write it with =")
        if not region.involved.any():
            raise self._refusal("is true of every network, so it cannot be tested. Compare an edge with something else")
        self._region = region

    @cached_property
    def text(self) -> str:
        return " & ".join(map(str, self.chains))

    @property
    def sentence(self) -> str:
        """The hypothesis in plain English."""
        return "; ".join(chain.sentence() for chain in self.chains) + "."

    @property
    def equalities(self) -> pd.DataFrame:
        """[R | r] of R ρ = r, without redundant rows."""
        return self._matrix(self._region.equal)

    @property
    def inequalities(self) -> pd.DataFrame:
        """[R | r] of R ρ > r, given the equalities and without redundant rows."""
        return self._matrix(self._region.greater)

    @cached_property
    def constrained(self) -> list[Edge]:
        """The edges that it says something about, sorted by name."""
        return list(itertools.compress(self._columns, self._region.involved))

    def region(self, edges: Sequence[Edge]) -> Region:
        """The constraints on ``edges``, which are sorted by name and include ``constrained``."""
        return self._region.moved([self._columns.get(edge) for edge in edges])

    def prior_probability(self, prior_sd: float = 0.25) -> float:
        """How specific it is: the chance that its inequalities hold, before any data and given its equalities."""
        from workbench.hypotheses.rivals import Rivals

        return float(np.exp(Rivals([self], null=False).under_prior(prior_sd).log_order[0]))

    def summary(self) -> Report:
        parts: list[str | pd.DataFrame] = [self.sentence]
        for matrix, sign in [(self.equalities, "="), (self.inequalities, ">")]:
            if len(matrix):
                parts += [f"[R | r] of R ρ {sign} r:", matrix.map(lambda value: f"{value + 0.0:g}")]
        return Report(str(self), parts)

    def __str__(self) -> str:
        return f"{quoted(self.name, BARE_NAME)}: {self.text}"

    def __repr__(self) -> str:
        return f"Hypothesis({str(self)!r})"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Hypothesis) or self.constrained != other.constrained:
            return False
        return self.region(self.constrained).same(other.region(self.constrained))

    def __hash__(self) -> int:
        return hash(tuple(self.constrained))

    def _refusal(self, fault: str) -> WorkbenchError:
        text = self.text if len(self.text) < 200 else f"{self.text[:200]}…"
        return WorkbenchError(f"{self.name} ({text}) {fault}.")

    def _check_numbers(self, term: Term) -> None:
        usable = all(w == 0 or _SMALLEST_MULTIPLE <= abs(w) <= _LARGEST_MULTIPLE for _, w in term.weights)
        if not (usable and np.isfinite(term.constant)):
            raise self._refusal(
                f"has a number out of range. Keep multiples between {_SMALLEST_MULTIPLE:g} and {_LARGEST_MULTIPLE:g}"
            )

    def _differences(self, operators: str) -> Iterator[Term]:
        for chain in self.chains:
            for left, operator, right in chain.links():
                if operator in operators:
                    pairs = itertools.product(right, left) if operator == "<" else itertools.product(left, right)
                    yield from (larger + smaller * -1 for larger, smaller in pairs)

    def _rows(self, operators: str) -> Floats:
        differences = list(self._differences(operators))
        rows = np.zeros((len(differences), len(self.edges) + 1))
        for row, difference in zip(rows, differences, strict=True):
            for edge, weight in difference.weights:
                row[self._columns[edge]] = weight * (abs(weight) > TOLERANCE)
            reach, size = np.abs(row).sum(), abs(difference.constant)
            if 0 < reach <= size:
                what = "a partial correlation" if reach == 1 else "what it is compared with"
                raise self._refusal(
                    f"has the constant {number_text(size) if size < 1e9 else size}, but {what} lies strictly "
                    f"between -{reach:g} and {reach:g}. Use a constant in that range"
                )
            row[-1] = -difference.constant
            row /= np.abs(row).max() or 1
        return rows

    def _matrix(self, rows: Floats) -> pd.DataFrame:
        rows = rows[:, [*(self._columns[edge] for edge in self.edges), -1]]
        order = np.lexsort((rows[:, :-1] == 0).T[::-1])
        return pd.DataFrame(rows[order] + 0.0, columns=[*map(str, self.edges), "r"])
