"""What the mouse does to one hypothesis. Each function takes its chains and gives new ones."""

from collections.abc import Callable, Iterator

from workbench.hypotheses.terms import Chain, Edge, Term
from workbench.validate import check_choice, check_number

Chains = tuple[Chain, ...]
Place = tuple[int, int, int]  # of a term: its chain, its tier, and its place in that

_SMALL = 0.1
# The tiers around a term (None), and the operator between them.
EXPECTATIONS: dict[str, tuple[tuple[float | None, ...], str]] = {
    "positive": ((None, 0), ">"),
    "negative": ((None, 0), "<"),
    "zero": ((None, 0), "="),
    "above": ((None, _SMALL), ">"),
    "below": ((None, -_SMALL), "<"),
    "between": ((_SMALL, None, -_SMALL), ">"),
}
_GONE = Term(constant=float("inf"))  # holds a term's place while it is being moved


def places(chains: Chains) -> Iterator[tuple[Place, Term]]:
    for c, chain in enumerate(chains):
        for t, tier in enumerate(chain.tiers):
            for i, term in enumerate(tier):
                yield (c, t, i), term


def term_at(chains: Chains, place: Place) -> Term:
    return chains[place[0]].tiers[place[1]][place[2]]


def is_bound(tier: tuple[Term, ...]) -> bool:
    return not any(term.weights for term in tier)


def expect(chains: Chains, term: Term, expectation: str) -> Chains:
    """Add a term, beside others of which the same is expected."""
    check_choice("expectation", expectation, EXPECTATIONS)
    pattern, operator = EXPECTATIONS[expectation]
    new = Chain(
        tuple((term if value is None else Term(constant=value),) for value in pattern), (operator,) * (len(pattern) - 1)
    )
    for c, chain in enumerate(chains):
        ends_alike = (chain.tiers[-1], chain.operators[-1]) == (new.tiers[-1], operator)
        bounded_alike = [tier for tier in chain.tiers if is_bound(tier)] == [t for t in new.tiers if is_bound(t)]
        if ends_alike and bounded_alike:
            return _with_tier(chains, c, len(chain.tiers) - 2, (*chain.tiers[-2], term))
    return (*chains, new)


def without(chains: Chains, unwanted: Callable[[Place, Term], bool]) -> Chains:
    for place, term in places(chains):
        if unwanted(place, term):
            chains = put(chains, place, _GONE)
    return _tidy(chains)


def without_edge(chains: Chains, edge: Edge) -> Chains:
    return without(chains, lambda _, term: edge in dict(term.weights))


def put(chains: Chains, place: Place, term: Term) -> Chains:
    c, t, i = place
    tier = chains[c].tiers[t]
    return _with_tier(chains, c, t, (*tier[:i], term, *tier[i + 1 :]))


def bound(chains: Chains, place: Place, value: float) -> Chains:
    return put(chains, place, Term(constant=check_number("A bound", value, -1, 1)))


def relate(chains: Chains, c: int, link: int, operator: str) -> Chains:
    check_choice("relation", operator, (">", "=", "<"))
    tiers, operators = chains[c].tiers, list(chains[c].operators)
    operators[link] = operator
    return (*chains[:c], Chain(tiers, tuple(operators)), *chains[c + 1 :])


def drop(chains: Chains, place: Place, c: int, slot: int) -> Chains:
    """Move a term into chain ``c``. Slot 2t + 1 is tier t, and slot 2t is a new tier before it."""
    term, chains = term_at(chains, place), put(chains, place, _GONE)
    t, tiers, operators = slot // 2, list(chains[c].tiers), list(chains[c].operators)
    if slot % 2:
        return _tidy(_with_tier(chains, c, t, (*tiers[t], term)))
    # The new link is the one towards the tier that the term has left, so that its other relation stays.
    link = t - 1 if place[0] == c and place[1] < t else t
    operators.insert(link, next((operator for operator in operators if operator != "="), ">"))
    tiers.insert(t, (term,))
    return _tidy((*chains[:c], Chain(tuple(tiers), tuple(operators)), *chains[c + 1 :]))


def next_slot(chain: Chain, t: int, step: int) -> int | None:
    """Where a step up (-1) or down (1) takes a term of tier ``t``: out of it, into the next, or past a bound."""
    if len(chain.tiers[t]) > 1:
        return 2 * t + 1 + step
    if not 0 <= t + step < len(chain.tiers):
        return None
    return 2 * t + 1 + step * (3 if is_bound(chain.tiers[t + step]) or len(chain.tiers) == 2 else 2)


def _with_tier(chains: Chains, c: int, t: int, tier: tuple[Term, ...]) -> Chains:
    tiers = (*chains[c].tiers[:t], tuple(tier), *chains[c].tiers[t + 1 :])
    return (*chains[:c], Chain(tiers, chains[c].operators), *chains[c + 1 :])


def _tidy(chains: Chains) -> Chains:
    """Close the gaps that terms have left. What the chains implied of the other terms stays, and nothing is added."""
    runs: list[tuple[list[tuple[Term, ...]], list[str]]] = []
    for chain in chains:
        crossed: set[str] | None = None  # the operators since the last tier that is left
        for operator, tier in zip(("=", *chain.operators), chain.tiers, strict=True):
            crossed = None if crossed is None else (crossed | {operator}) - {"="}
            if not (kept := tuple(dict.fromkeys(term for term in tier if term is not _GONE))):
                continue
            if crossed is None or len(crossed) > 1 or (is_bound(kept) and is_bound(runs[-1][0][-1])):
                runs.append(([kept], []))
            else:
                runs[-1][0].append(kept)
                runs[-1][1].append(next(iter(crossed), "="))
            crossed = set()
    return tuple(Chain(tuple(tiers), tuple(operators)) for tiers, operators in runs if operators)
