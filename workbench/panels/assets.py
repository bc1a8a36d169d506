"""The browser's code, which is served as it is written."""

from pathlib import Path

_STATIC = Path(__file__).parent / "static"


def asset(*names: str) -> str:
    """Files of ``static/``, joined. A widget's module cannot import others, so it is given their text."""
    return "\n".join((_STATIC / name).read_text(encoding="utf-8") for name in names)


def module(*names: str) -> str:
    """A widget's module. One of the files defines ``render``."""
    return asset("dom.js", "start.js", *names) + "\nexport default { initialize, render };\n"
