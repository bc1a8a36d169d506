"""Checks of recurring arguments, and the wording that their refusals share."""

import difflib
import math
from collections.abc import Collection, Iterable
from numbers import Integral, Real

from workbench.errors import WorkbenchError

DEFAULT_SEED = 0


def listing(names: Iterable[object], most: int = 8) -> str:
    """Quote names for a message: ``'a', 'b' and 3 more``."""
    quoted = [repr(str(name)) if isinstance(name, str) else str(name) for name in names]
    if len(quoted) > most:
        quoted[most:] = [f"{len(quoted) - most} more"]
    return " and ".join(filter(None, [", ".join(quoted[:-1]), *quoted[-1:]]))


def counted(number: int, noun: str) -> str:
    """``1 row``, ``1,200 rows``."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def so_many_are(number: int) -> str:
    """``1 is``, ``1,200 are``."""
    return f"{number:,} {'is' if number == 1 else 'are'}"


def unknown(what: str, name: object, known: Collection[object]) -> WorkbenchError:
    """The refusal of a name that is not among ``known``, with near matches."""
    spellings = {str(option).casefold(): option for option in known}
    near = difflib.get_close_matches(str(name).casefold(), spellings, cutoff=0.5)
    if near:
        remedy = f"Did you mean {' or '.join(listing([spellings[match]]) for match in near)}?"
    else:
        remedy = f"The choices are {listing(known, most=12)}."
    return WorkbenchError(f"Unknown {what} {listing([name])}. {remedy}")


def check_choice(name: str, value: object, options: Collection[object]) -> None:
    if not isinstance(value, str | None) or value not in options:
        raise unknown(name, value, options)


def check_number(
    name: str, value: object, low: float = -math.inf, high: float = math.inf, *, closed: bool = False
) -> float:
    """Return ``value`` as a float if it is finite and lies between the bounds (or on one, if ``closed``)."""
    if isinstance(value, Real) and not isinstance(value, bool):
        number = float(value)
        if math.isfinite(number) and (low <= number <= high if closed else low < number < high):
            return number
    above, below = ("at least", "at most") if closed else ("above", "below")
    bounds = [f"{word} {bound:g}" for word, bound in [(above, low), (below, high)] if math.isfinite(bound)]
    raise WorkbenchError(f"{name} must be a number {' and '.join(bounds)}".strip() + f", not {value!r}.")


def check_integer(name: str, value: object, low: int = 1, high: int | None = None) -> int:
    whole = isinstance(value, Integral) or (isinstance(value, float) and value.is_integer())
    if whole and not isinstance(value, bool):
        number = int(value)  # type: ignore[call-overload]
        if number >= low and (high is None or number <= high):
            return number
    bounds = f"of at least {low:,}" if high is None else f"from {low:,} to {high:,}"
    raise WorkbenchError(f"{name} must be a whole number {bounds}, not {value!r}.")


def check_seed(seed: object) -> int:
    return check_integer("seed", seed, 0, 2**63 - 1)
