"""A document as sections of plain blocks, and its forms as HTML and as Markdown. Every text is escaped here."""

import base64
import re
from dataclasses import dataclass, field
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

import jinja2
import pandas as pd

from workbench.errors import WorkbenchError
from workbench.results.files import as_path, write_bytes
from workbench.results.report import Report
from workbench.study.log import now

if TYPE_CHECKING:
    from workbench.plots.figure import Figure

_MARKUP = re.compile(r"[\\`*\[\]|$~]|(?<![^\W_])_|_(?![^\W_])|^[#>+=-]|(?<=\s)#+$")


@dataclass(frozen=True)
class Code:
    text: str
    anchor: str = ""


@dataclass(frozen=True)
class Link:
    label: str
    target: str

    @property
    def clickable(self) -> bool:
        return re.fullmatch(r"https?://[^\s<>\"]+", self.target) is not None


@dataclass(frozen=True)
class Picture:
    figure: "Figure"
    caption: str

    @property
    def source(self) -> str:
        # As an image, an SVG can run no script and its ids cannot clash with another's.
        from matplotlib import rc_context

        content = BytesIO()
        with rc_context({"svg.fonttype": "none"}):  # the browser has letters that matplotlib's font lacks
            self.figure.savefig(content, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
        return f"data:image/svg+xml;base64,{base64.b64encode(content.getvalue()).decode()}"


# A paragraph; a list; labelled facts; a table of text; or a result's own summary.
Block: TypeAlias = str | list[str] | dict[str, str] | pd.DataFrame | Report | Code | Link | Picture


@dataclass(frozen=True)
class Document:
    title: str
    warnings: list[str]
    sections: dict[str, list[Block]]
    time: str = field(default_factory=now)

    def write(self, path: Path) -> Path:
        markdown = path.suffix.lower() == ".md"
        environment = jinja2.Environment(
            loader=jinja2.PackageLoader(__package__),
            autoescape=not markdown,
            finalize=_as_markdown if markdown else None,
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            keep_trailing_newline=True,
        )
        environment.filters["kind"] = lambda block: type(block).__name__
        template = environment.get_template("document.md.jinja" if markdown else "document.html.jinja")
        write_bytes(path, template.render(vars(self)).encode("utf-8", "replace"))
        return path


def check_target(path: Path, *endings: str) -> None:
    path = as_path(path)
    if path.suffix.lower() not in endings:
        raise WorkbenchError(f"The name {path.name!r} must end in {' or '.join(endings)}.")
    if not path.parent.is_dir():
        raise WorkbenchError(f"There is no folder {path.parent}. Create it, or choose another path.")


def _as_markdown(value: object) -> str:
    if isinstance(value, Link):
        return f"<{value.target}>" if value.clickable else _as_markdown(value.target)
    text = _MARKUP.sub(lambda match: f"\\{match[0]}", " ".join(str(value).split()))
    return re.sub(r"<(?! )", "&lt;", re.sub(r"&(?! )", "&amp;", text))
