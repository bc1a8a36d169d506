"""Node names that cannot overlap: inside the nodes, under them or, when too long for either, as numbers."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

LINE_HEIGHT = 1.15


@dataclass(frozen=True)
class Lettering:
    texts: list[str]
    radius: float  # of a node; like the size of the letters, in the layout's units
    size: float
    inside: bool = True
    numbered: bool = False


@lru_cache(maxsize=4096)
def text_width(text: str) -> float:
    """In ems. An estimate for DejaVu Sans, which is as wide as any font that a browser is likely to use."""
    return max(sum(map(_letter_width, line)) for line in text.split("\n"))


def _letter_width(letter: str) -> float:
    if letter in "MWmw@%" or unicodedata.east_asian_width(letter) in "WF":
        return 1.0
    return 0.4 if letter in "Iijlftr .,:;'()-" else 0.76 if letter.isupper() else 0.64


def shorten(text: str, most: int) -> str:
    """One line of at most so many letters. The middle goes, since names often differ only at the end."""
    text = " ".join(text.split())
    return text if len(text) <= most else f"{text[: most * 2 // 3]}…{text[most * 2 // 3 - most + 1 :]}"


def letter(names: Sequence[str], numbers: Sequence[int], spacing: float, size: float) -> Lettering:
    """Lettering of about ``size`` for nodes that are at least ``spacing`` apart."""
    radius = min(0.33 * spacing, 1.9 * size)
    names = [" ".join(name.split()) for name in names]
    inside = 1.8 * radius / max(map(text_width, names), default=1)
    if inside >= 0.75 * size:
        return Lettering(names, max(0.85, min(size / inside, 1)) * radius, min(inside, size))
    wrapped = [_two_lines(name) if text_width(name) * size > 0.95 * spacing else name for name in names]
    under = 0.95 * spacing / max(map(text_width, wrapped))
    if under >= 0.7 * size:
        return Lettering(wrapped, min(0.17 * spacing, 1.2 * size), min(under, 0.95 * size, 0.145 * spacing), False)
    return Lettering([str(number) for number in numbers], 0.9 * radius, min(size, 0.8 * radius), numbered=True)


def _two_lines(name: str) -> str:
    breaks = [match.end() for match in re.finditer(r"[ _.\-/](?=.)|[a-z](?=[A-Z])", name)]
    return min((f"{name[:at].rstrip()}\n{name[at:]}" for at in breaks), key=text_width, default=name)
