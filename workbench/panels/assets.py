"""The browser's code, which is served as it is written."""

from pathlib import Path

_STATIC = Path(__file__).parent / "static"


def asset(*names: str) -> str:
    """Files of ``static/``, joined. A widget's module cannot import others, so it is given their text."""
    return "\n".join((_STATIC / name).read_text(encoding="utf-8") for name in names)
