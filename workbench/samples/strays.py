"""Finding slips of the hand and home-made codes, such as a 45 among ratings from 1 to 6."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from workbench.samples.columns import stem
from workbench.samples.missing_codes import ABRUPT, LONGEST_SCALE, refuse_codes
from workbench.stats.arrays import Floats

_FAR = 4  # steps past the end, with no answer between; or the scale's own length, if that is more
_RARE = 0.05


def check_no_strays(values: Floats, names: Sequence[str], low: Floats, high: Floats, waived: set[str]) -> None:
    """Refuse rare values far past the end of a rating scale that several items share. One can halve an edge."""
    if not len(values) or not (np.ptp(low) >= _FAR or np.ptp(high) >= _FAR):
        return
    scales = defaultdict(list)
    for j, name in enumerate(names):
        scales[stem(name)].append(j)
    groups = [(scale, scale) for scale in scales.values() if len(scale) >= 3]
    groups.append(([j for scale in scales.values() if len(scale) < 3 for j in scale], list(range(len(names)))))
    found: dict[str, list[float]] = {}
    for members, peers in groups:
        bottom, top = (Counter(ends[peers].tolist()).most_common(1)[0][0] for ends in (low, high))
        if not (0 < top - bottom <= LONGEST_SCALE and bottom.is_integer() and top.is_integer()):
            continue
        far = max(_FAR, top - bottom)
        for ends, end, sign in [(low, bottom, -1), (high, top, 1)]:
            sharing = [j for j in peers if ends[j] == end]
            suspects = [j for j in members if far <= sign * (ends[j] - end) < np.inf and names[j] not in waived]
            if not suspects or len(sharing) < max(2, len(peers) / 3) or (values[:, sharing] == end).sum() < ABRUPT:
                continue
            past = {j: values[:, j][sign * (values[:, j] - end) > 0] for j in peers if sign * (ends[j] - end) > 0}
            running_on = [j for j, seen in past.items() if np.abs(seen - end).min() < far]
            if len(running_on) <= len(sharing) / 4:  # otherwise these are counts, with a tail and no end
                for j in suspects:
                    if j not in running_on and len(past[j]) <= max(1, _RARE * len(values)):
                        found.setdefault(names[j], []).extend(np.unique(past[j]).tolist())
    if found:
        refuse_codes(found, "far off the scale that the items share (correct the data if it is mistyped)")
