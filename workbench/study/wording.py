"""Numbers and lists as a paper writes them."""

from collections.abc import Iterable


def joined(names: Iterable[object]) -> str:
    """``a, b and c``."""
    words = [str(name) for name in names]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def probability(value: float) -> str:
    """Never a flat 0 or 1."""
    return "below 0.001" if value < 0.0005 else "above 0.999" if value >= 0.9995 else decimal(value, 3)


def decimal(value: float, digits: int = 2) -> str:
    return f"{round(float(value), digits) + 0.0:.{digits}f}".replace("-", "−")
