"""A table to sort, page through and choose from, with bars in its cells."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from html import escape
from typing import Any

import anywidget
import numpy as np
import pandas as pd
import traitlets

from workbench.panels.assets import asset, module


def decimals(value: float, places: int = 2) -> str:
    return f"{value:z.{places}f}".replace("-", "−")


@dataclass(frozen=True)
class Column:
    name: str  # the frame's column, by which it sorts
    title: str
    text: Callable[[Mapping[str, Any]], str] | None = None  # of a row; by default the value itself
    bars: Mapping[str, str] = field(default_factory=dict)  # stacked: a column and its colour, or column of colours
    whisker: tuple[str, str] | None = None
    reach: float = 0  # the least that the bars' scale runs to
    swatch: str | None = None  # a column of colours
    hint: str = ""
    ruled: bool = False  # it opens a group of columns


class Table(anywidget.AnyWidget):
    """Shows one page of a frame. ``selected`` is the index label of the chosen row, to read, set or observe."""

    _esm = module("table.js")
    _css = asset("theme.css", "table.css")

    markup = traitlets.Unicode().tag(sync=True)
    _chosen_row = traitlets.Int(-1).tag(sync=True)  # apart from the markup, so that choosing redraws no table
    selected: Any = traitlets.Any(None, allow_none=True)

    def __init__(self, name: str, rows: int = 12) -> None:
        super().__init__()
        self.frame, self._name, self._rows = pd.DataFrame(), name, rows
        self._columns: Sequence[Column] = []
        self._order: tuple[str, bool] | None = None  # a column, and whether it ascends
        self._page = 0
        self.on_msg(lambda _, message, __: self.act(*message))

    def show(self, frame: pd.DataFrame, columns: Sequence[Column]) -> None:
        """Replace the contents. The user's sorting and page stay where they still apply."""
        self.frame, self._columns = frame, columns
        if self._order is not None and self._order[0] in frame:
            self.frame = frame.sort_values(self._order[0], ascending=self._order[1], kind="stable")
        self._render()

    def act(self, action: str, number: int) -> None:
        """What a click does: ``"sort"`` by a column, turn the ``"page"`` by so many, or choose a ``"row"``."""
        if action == "row" and number < len(self.frame):
            self.selected = self.frame.index[number]
        elif action == "page":
            self._page += number
            self._render()
        elif action == "sort" and number < len(self._columns):
            name = self._columns[number].name
            again = self._order is not None and self._order[0] == name
            ascending = not self._order[1] if self._order and again else name == "rank" or not self._numeric(name)
            self._order, self._page = (name, ascending), 0
            self.show(self.frame, self._columns)

    @traitlets.observe("selected")
    def _turn_to_selected(self, _: Any) -> None:
        self._chosen_row = at = self._selected_row()
        if at >= 0 and at // self._rows != self._page:
            self._page = at // self._rows
            self._render()

    def _selected_row(self) -> int:
        found = self.selected is not None and self.selected in self.frame.index
        return int(self.frame.index.get_loc(self.selected)) if found else -1

    def _numeric(self, name: str) -> bool:
        return pd.api.types.is_numeric_dtype(self.frame[name])

    def _render(self) -> None:
        total = len(self.frame)
        self._page = max(min(self._page, (total - 1) // self._rows), 0)
        start = self._page * self._rows
        page = self.frame.iloc[start : start + self._rows]
        records = page.to_dict("records")
        cells = [self._cells(column, records) for column in self._columns]
        rows = [
            f'<tr data-act="row {at}"><td><button data-act="row {at}">{first}</button></td>'
            f"{''.join(f'<td>{cell}</td>' for cell in others)}</tr>"
            for at, (first, *others) in enumerate(zip(*cells, strict=True), start)
        ]
        # The last page is as high as the others, or what lies under the table would move away from the mouse.
        rows += ['<tr class="wb-filler" aria-hidden="true"><td></td></tr>'] * (self._rows - len(page)) * (start > 0)
        heads = "".join(self._head(at, column) for at, column in enumerate(self._columns))
        rules = "".join('<col class="wb-ruled">' if column.ruled else "<col>" for column in self._columns)
        content = f"{rules}<thead><tr>{heads}</tr></thead>{''.join(rows)}"
        table = f'<table aria-label="{escape(self._name)}">{content}</table>'
        pager = (
            f"<nav><span>{start + 1:,} to {start + len(page):,} of {total:,}</span>"
            f'<button data-act="page -1" aria-disabled="{str(not start).lower()}">Previous page</button>'
            f'<button data-act="page 1" aria-disabled="{str(start + len(page) == total).lower()}">Next page</button>'
            "</nav>"
        )
        with self.hold_sync():
            self.markup = f"<div>{table}</div>{pager * (total > self._rows)}" if total else "<p>Nothing to list.</p>"
            self._chosen_row = self._selected_row()

    def _head(self, at: int, column: Column) -> str:
        order = {(column.name, True): "ascending", (column.name, False): "descending", None: "none"}
        side = "wb-wide" if column.bars else "wb-number" * (self._numeric(column.name) and at > 0)
        return (
            f'<th scope="col" class="{side}" aria-sort="{order.get(self._order, "none")}">'
            f'<button data-act="sort {at}" title="{escape(column.hint)}">{escape(column.title)}</button></th>'
        )

    def _cells(self, column: Column, records: list[Any]) -> list[str]:
        numeric, cells = self._numeric(column.name), []
        span = self._span(column) if column.bars and records else None
        texts = [_plain(record[column.name]) if column.text is None else column.text(record) for record in records]
        width = max(map(len, texts), default=0)  # the same in each row, or the bars' scales would differ
        for record, text in zip(records, map(escape, texts), strict=True):
            if span is not None:
                number = f'<span style="width: {width}ch">{text}</span>'
                cells.append(f'<span class="wb-bars">{_bars(column, record, *span)}{number}</span>')
            elif numeric:
                cells.append(f'<span class="wb-number">{text}</span>')
            else:
                swatch = f'<i style="background: {escape(record[column.swatch])}"></i>' if column.swatch else ""
                cells.append(f'<span class="wb-words" title="{text}">{swatch}{text}</span>')
        return cells

    def _span(self, column: Column) -> tuple[float, float]:
        """Where the bars' scale starts, and its length. It is the same on every page."""
        ends = np.r_[
            0,
            column.reach,
            self.frame[list(column.bars)].sum(axis=1),
            self.frame[list(column.whisker or ())].values.ravel(),
        ]
        low, high = float(np.nanmin(ends)), float(np.nanmax(ends))
        return low, high - low or 1


def _plain(value: Any) -> str:
    return "" if pd.isna(value) else decimals(value) if isinstance(value, float) else str(value)


def _bars(column: Column, record: Mapping[str, Any], low: float, length: float) -> str:
    def piece(tag: str, start: float, end: float, style: str = "") -> str:
        place = f"left: {(min(start, end) - low) / length:.2%}; width: {abs(end - start) / length:.2%}"
        return f'<{tag} style="{place}; {style}"></{tag}>' if np.isfinite(start + end) else ""

    ends = np.cumsum([0, *(record[name] for name in column.bars)])
    colours = [f"background: {escape(record.get(colour, colour))}" for colour in column.bars.values()]
    pieces = [piece("i", *each) for each in zip(ends, ends[1:], colours, strict=False)]
    if column.whisker is not None:
        pieces.append(piece("b", record[column.whisker[0]], record[column.whisker[1]]))
    return f"<span>{''.join(pieces)}</span>"
