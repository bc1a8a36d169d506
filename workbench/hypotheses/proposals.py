"""The confirmation paper's patterns of hypotheses (its equations 10 to 15), filled in from an exploration."""

from collections.abc import Iterator, Sequence

import numpy as np

from workbench.errors import WorkbenchError
from workbench.hypotheses.hypothesis import BARE_NAME
from workbench.hypotheses.terms import Chain, Edge, Term, quoted
from workbench.networks.centrality import bridges
from workbench.networks.network import Network, check_network
from workbench.results.report import Report, Reported
from workbench.validate import check_choice

MOST_BRIDGES = 20  # of one node, the strongest
_MOST_ZEROS = 4
_ZERO = (Term(),)


class Proposal(Reported, dict[str, str]):
    """Hypotheses by name, ready for ``wb.confirm`` or ``study.register``, which add the null and the complement."""

    def __init__(self, title: str, hypotheses: dict[str, str]) -> None:
        dict.__init__(self, hypotheses)
        self.title = title

    @property
    def hypotheses(self) -> dict[str, str]:
        return dict(self)

    @property
    def text(self) -> str:
        """One hypothesis a line."""
        return "\n".join(f"{quoted(name, BARE_NAME)}: {text}" for name, text in self.items())

    def summary(self) -> Report:
        return Report(self.title, self.text.split("\n"))


class Proposals(Reported, dict[str, Proposal]):
    """Proposals by the name of their pattern."""

    def __missing__(self, pattern: str) -> Proposal:
        raise WorkbenchError(f"This exploration gives no pattern {pattern!r}. It gives {', '.join(map(repr, self))}.")

    def summary(self) -> Report:
        lines = [line for key, one in self.items() for line in [f"[{key!r}] {one.title}", *one.text.split("\n")]]
        return Report("Proposed hypotheses", lines)


def propose(network: Network, node: str | None = None, other: str | None = None) -> Proposals:
    """Hypotheses about a bridge node, each with its rivals. Signs and orders come from the network.

    A pattern is left out when the network has too few edges for it.

    Parameters
    ----------
    node : str, optional
        By default, the node with the highest bridge strength. Its patterns are ``"replicate"``, ``"strongest"``,
        ``"order"`` and, for a Bayesian network, ``"ruled_out"``.
    other : str, optional
        A second bridge node, which adds ``"sets_ordered"``, ``"sets_separate"`` and ``"independent"``.

    Examples
    --------
    >>> exploration, sealed = wb.split(wb.datasets.bfi(), seed=1)
    >>> proposal = wb.propose(wb.explore(exploration), "A5")["strongest"]
    >>> wb.confirm(sealed, proposal).names
    ['replicate', 'strongest', 'null', 'complement']
    """
    ranking = bridges(check_network(network)).to_frame()
    node = str(ranking["node"].iloc[0]) if node is None else node
    found = _Exploration(network)
    for name in [node] if other is None else [node, other]:
        check_choice("node", name, network.nodes)
    if node == other:
        raise WorkbenchError(f"node and other are both {node!r}. Choose two different nodes.")
    patterns = [*_one_node(found, node), *([] if other is None else _two_nodes(found, node, other))]
    if not patterns:
        raise WorkbenchError(
            f"{node!r} has no edge to another community, present or ruled out, so there is nothing to propose. "
            "Choose a node from the top of wb.bridges(network)."
        )
    return Proposals({key: Proposal(title, hypotheses) for key, title, hypotheses in patterns})


class _Exploration:
    def __init__(self, network: Network) -> None:
        ds, self.nodes = network.ds, network.nodes
        self.weight, self.correlation = ds["weight"].values, ds["correlation"].values
        self.across = ds["community"].values[:, None] != ds["community"].values
        self.absent = ds["absent"].values if "absent" in ds else np.zeros_like(self.across)

    def bridges(self, node: str) -> dict[Edge, float]:
        """With their weights, strongest first."""
        row = self.nodes.index(node)
        return self._largest(node, self.weight[row] * self.across[row], MOST_BRIDGES)

    def ruled_out(self, node: str) -> dict[Edge, float]:
        """The absent bridges with the largest plain correlations: those whose absence says most."""
        row = self.nodes.index(node)
        return self._largest(node, self.correlation[row] * (self.across & self.absent)[row], _MOST_ZEROS)

    def unshared(self, node: str, other: str) -> dict[Edge, float]:
        """The missing bridges from ``node`` to where those of ``other`` lead, with their plain correlations."""
        row, theirs = self.nodes.index(node), self.nodes.index(other)
        missing = (self.weight[theirs] * self.across[theirs] != 0) & self.across[row] & (self.weight[row] == 0)
        return self._largest(node, self.correlation[row] * missing, MOST_BRIDGES)

    def _largest(self, node: str, values: np.ndarray, most: int) -> dict[Edge, float]:
        order = np.argsort(-np.abs(values), kind="stable")[:most]
        return {Edge(node, self.nodes[column]): values[column] for column in order if values[column]}


_Pattern = tuple[str, str, dict[str, str]]


def _one_node(found: _Exploration, node: str) -> Iterator[_Pattern]:
    edges = found.bridges(node)
    if edges:
        replicate = {"replicate": _signs(edges)}
        reverse = _signs({edge: -weight for edge, weight in edges.items()})
        yield "replicate", f"The bridges of {node} replicate", replicate | {"reverse": reverse}
    if len(edges) > 1:
        first, *rest = edges
        strongest = _sizes([[first], rest], edges)
        yield "strongest", f"The strongest bridge of {node} stays strongest", replicate | {"strongest": strongest}
    if len(edges) > 2:
        order = _sizes([[edge] for edge in edges], edges)
        yield "order", f"The bridges of {node} keep their exact order", replicate | {"order": order}
    if zeros := found.ruled_out(node):
        title = f"The bridges of {node} that were ruled out stay absent"
        yield "ruled_out", title, {"absent": _zeros(zeros), "present": _signs(zeros)}


def _two_nodes(found: _Exploration, node: str, other: str) -> Iterator[_Pattern]:
    between = Edge(node, other)
    sets = {name: {e: w for e, w in found.bridges(name).items() if e != between} for name in (node, other)}
    if all(sets.values()):
        upper, lower = sorted(sets, key=lambda name: -np.abs(list(sets[name].values())).mean())
        weights = sets[upper] | sets[lower]
        ordered = {"ordered": _sizes([list(sets[upper]), list(sets[lower])], weights)}
        if len(weights) > 2:
            ordered["order"] = _sizes([[e] for e in sorted(weights, key=lambda e: -abs(weights[e]))], weights)
        ordered["reverse"] = _sizes([list(sets[lower]), list(sets[upper])], weights)
        yield "sets_ordered", f"The bridges of {upper} are all stronger than those of {lower}", ordered
    if crossed := found.unshared(node, other) | found.unshared(other, node):
        title = f"{node} and {other} bridge to different nodes"
        yield "sets_separate", title, {"separate": _zeros(crossed), "shared": _signs(crossed)}
    independent = {"independent": f"{between} = 0", "positive": f"{between} > 0", "negative": f"{between} < 0"}
    yield "independent", f"{node} and {other} are independent, given the other items", independent


def _tier(edges: Sequence[Edge] | dict[Edge, float]) -> tuple[Term, ...]:
    return tuple(Term(((edge, 1.0),)) for edge in edges)


def _zeros(edges: dict[Edge, float]) -> str:
    return str(Chain((_tier(edges), _ZERO), ("=",)))


def _signs(weights: dict[Edge, float]) -> str:
    sides = {">": [e for e in weights if weights[e] > 0], "<": [e for e in weights if weights[e] < 0]}
    return " & ".join(str(Chain((_tier(edges), _ZERO), (sign,))) for sign, edges in sides.items() if edges)


def _sizes(tiers: list[list[Edge]], weights: dict[Edge, float]) -> str:
    """Tiers from the strongest down, every edge with its own sign."""
    if all(weight < 0 for weight in weights.values()):
        return str(Chain((*map(_tier, tiers), _ZERO), ("<",) * len(tiers)))
    signed = [tuple(Term(((edge, 1.0 if weights[edge] > 0 else -1.0),)) for edge in tier) for tier in tiers]
    return str(Chain((*signed, _ZERO), (">",) * len(tiers)))
