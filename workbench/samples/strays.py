"""Finding slips of the hand and home-made codes, such as a 45 among ratings from 1 to 6."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from workbench.samples.missing_codes import ABRUPT, LONGEST_SCALE, refuse_codes, scales
from workbench.stats.arrays import Floats

_FAR = 4  # steps past the end, with no answer between; or the scale's own length, if that is more
_RARE = 0.05


def check_no_strays(values: Floats, names: Sequence[str], low: Floats, high: Floats, waived: set[str]) -> None:
    """Refuse rare values far past the end of a rating scale that several items share. One can halve an edge."""
    if not len(values) or not (np.ptp(low) >= _FAR or np.ptp(high) >= _FAR):
        return
    found: dict[str, list[float]] = {}
    for members, peers in scales(names):
        bottom, top = (Counter(ends[peers].tolist()).most_common(1)[0][0] for ends in (low, high))
        if not (0 < top - bottom <= LONGEST_SCALE and bottom.is_integer() and top.is_integer()):
            continue
        far = max(_FAR, top - bottom)
        for ends, end, sign in [(low, bottom, -1), (high, top, 1)]:
            reach = sign * (ends - end)
            suspects = [j for j in members if far <= reach[j] < np.inf and names[j] not in waived]
            past = _past_a_real_end(values, peers, reach, end, sign, far) if suspects else {}
            for j in suspects:
                if j in past and len(past[j]) <= max(1, _RARE * len(values)):
                    found.setdefault(names[j], []).extend(np.unique(past[j]).tolist())
    if found:
        refuse_codes(found, "far off the scale that the items share (correct the data if it is mistyped)")


def _past_a_real_end(
    values: Floats, peers: list[int], reach: Floats, end: float, sign: int, far: float
) -> dict[int, Floats]:
    """By column, the answers past ``end``, where all of them are far from it. ``reach`` is how far each column goes."""
    sharing = [j for j in peers if reach[j] == 0]
    if len(sharing) < max(2, len(peers) / 3) or (values[:, sharing] == end).sum() < ABRUPT:
        return {}
    past = {j: values[:, j][sign * (values[:, j] - end) > 0] for j in peers if reach[j] > 0}
    apart = {j: seen for j, seen in past.items() if np.abs(seen - end).min() >= far}
    # Where many columns run on past the end, these are counts with a tail.
    return apart if len(past) - len(apart) <= len(sharing) / 4 else {}
