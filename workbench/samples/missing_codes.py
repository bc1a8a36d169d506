"""Finding values that stand for a missing answer but were not declared."""

from collections import defaultdict
from collections.abc import Callable, Sequence

import numpy as np

from workbench.samples.ambiguity import Ambiguous
from workbench.samples.columns import stem
from workbench.stats.arrays import Floats, Ints
from workbench.validate import listing

# 99, 98, 97, 88, 77, 66 and their longer forms, with either sign.
_LONG = {float(digit * length) for digit in "6789" for length in range(2, 9)}
_LONG |= {10.0**length - last for length in range(2, 9) for last in (2, 3, 4)}
_BELOW = {-code for code in _LONG} | {-9.0, -8.0, -7.0, -99.9, -999.9, -99.99}
_ABOVE = _LONG | {99.9, 999.9, 99.99}
# Just past the end of a rating scale, with the highest end that each may follow; and keys struck twice.
_PAST_THE_END = {7.0: 4, 8.0: 5, 9.0: 7} | dict.fromkeys([11.0, 22.0, 33.0, 44.0, 55.0], 5)
LONGEST_SCALE = 10
ABRUPT = 10  # so many answers at a value, and none at the next, mark the end of a scale and not a thin tail


def check_no_codes(values: Floats, names: Sequence[str], low: Floats, high: Floats, waived: set[str]) -> None:
    """Refuse conventional codes, such as -99, that lie well outside the other answers of their column."""
    found = {}
    for j, (name, lowest, highest) in enumerate(zip(names, low.tolist(), high.tolist(), strict=True)):
        if name in waived or not (lowest in _BELOW or lowest == -1 or highest in _ABOVE or highest in _PAST_THE_END):
            continue
        if highest == 7 and lowest >= 0 and (values[:200, j] == 6).any():  # the common case, settled cheaply
            continue
        peers = next(peers for members, peers in scales(names) if j in members)
        if codes := _codes(values, j, peers, low):
            found[name] = codes
    if found:
        refuse_codes(found, "far outside the other answers")


def scales(names: Sequence[str]) -> list[tuple[list[int], list[int]]]:
    """Groups of columns, each with the peers that it is judged by: the items of its scale, or else all of them."""
    by_stem = defaultdict(list)
    for j, name in enumerate(names):
        by_stem[stem(name)].append(j)
    named = [(scale, scale) for scale in by_stem.values() if len(scale) >= 3]
    others = [j for scale in by_stem.values() if len(scale) < 3 for j in scale]
    return [*named, (others, list(range(len(names))))]


def refuse_codes(found: dict[str, list[float]], why: str) -> None:
    codes = [int(code) if code.is_integer() else code for code in sorted(set().union(*found.values()))]
    raise Ambiguous(
        f"{listing(codes)} in {listing(found)} may stand for a missing answer, being {why}. If so, add "
        f"missing_codes={codes}. If the values are real, say so with missing_codes=[], or for one column with "
        f"missing_codes={{{next(iter(found))!r}: []}}.",
        "missing_codes",
        codes,
        found,
    )


def _codes(values: Floats, j: int, peers: list[int], low: Floats) -> list[float]:
    """The likely codes in column j."""
    seen, counts = np.unique(values[:, j][~np.isnan(values[:, j])], return_counts=True)
    ordinary = np.flatnonzero(~np.isin(seen, [*_BELOW, *_ABOVE]))
    if not len(ordinary):
        return []
    first, last = ordinary[0], ordinary[-1]
    span = max(seen[last] - seen[first], 1)
    whole = (seen[ordinary] % 1 == 0).all()

    def apart(i: int, neighbour: int) -> bool:
        gap = abs(seen[i] - seen[neighbour])
        spike = gap > span / 2 and counts[i] >= 3 and len(ordinary) > 1
        return spike or (gap > 4 * span and (span <= LONGEST_SCALE or not 0 < seen[i] < 99))

    def share(value: float) -> float:
        """Among the peers' answers."""
        return float(np.mean(values[:100_000, peers] == value))

    top = next((i for i in range(last + 1, len(seen)) if apart(i, i - 1)), len(seen))
    bottom = next((i + 1 for i in reversed(range(first)) if apart(i, i + 1)), 0)
    unsigned = not any(low[k] < 0 and low[k] != -1 and low[k] not in _BELOW for k in peers)
    if unsigned and seen[first] >= -1 and (span <= LONGEST_SCALE + 1 or counts.sum() >= 30):
        bottom = first
        # No scale runs from -1 to 3 or more. But centred answers do, and so may a skewed item from -3 to 3.
        if seen[first] == -1 and whole and len(ordinary) > 3 and seen[last] >= 3:
            bottom += int(share(0) == 0 or (share(-1) < 0.1 and (seen[last] > 3 or share(0) > share(2))))
    if whole and seen[bottom] >= 0:
        top = bottom + _end_of_scale(
            seen[bottom:top], counts[bottom:top], share, min(len(values), 100_000) * len(peers)
        )
    return [*seen[:bottom].tolist(), *seen[top:].tolist()]


def _end_of_scale(seen: Floats, counts: Ints, share: Callable[[float], float], cells: int) -> int:
    """How many of the sorted values lie on the rating scale, where 7, 8 or 9 may follow an abrupt end."""
    for i in range(2, min(len(seen), LONGEST_SCALE)):
        end = seen[i - 1]
        if all(end <= _PAST_THE_END.get(value, -1) for value in seen[i:].tolist()):
            if np.diff(seen[:i]).min() > 1 or counts[i:].sum() > counts[:i].sum():
                break
            alone = counts[i - 1] >= 3 * ABRUPT and np.diff(seen[:i]).max() == 1
            if alone or (share(end) * cells >= ABRUPT and share(end + 1) == 0):
                return i
    return len(seen)
