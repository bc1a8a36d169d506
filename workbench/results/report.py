"""A short report, written once and shown as text or as HTML."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

import pandas as pd

MOST_ROWS = 12
MOST_ROWS_IN_FULL = 1_000  # of a table of edges in a document


def _number(value: float) -> str:
    return f"{value:.3f}" if value == 0 or 5e-4 <= abs(value) < 1e5 else f"{value:.2e}"


@dataclass(frozen=True)
class Report:
    title: str
    parts: Sequence[str | pd.DataFrame]  # paragraphs of plain text, and tables
    notes: Sequence[str] = ()

    def text(self) -> str:
        blocks = [
            textwrap.fill(part, 100, break_on_hyphens=False)
            if isinstance(part, str)
            else part.to_string(float_format=_number, na_rep="")
            for part in self.parts
        ]
        notes = [textwrap.fill(f"Note: {note}", 100, subsequent_indent="  ") for note in self.notes]
        return "\n".join([self.title, *blocks, *notes])

    def html(self) -> str:
        blocks = [
            f"<p>{escape(part)}</p>"
            if isinstance(part, str)
            else part.to_html(float_format=_number, na_rep="", border=0)
            for part in self.parts
        ]
        notes = [f"<p><small>Note: {escape(note)}</small></p>" for note in self.notes]
        # The classes keep MathJax from reading dollar signs in users' text.
        opening = '<div class="wb-report tex2jax_ignore mathjax_ignore">'
        return f"{opening}<p><strong>{escape(self.title)}</strong></p>{''.join(blocks + notes)}</div>"


class Reported:
    """Prints as its report."""

    def summary(self) -> Report:
        raise NotImplementedError

    def __repr__(self) -> str:
        return self.summary().text()

    def _repr_html_(self) -> str:
        return self.summary().html()
