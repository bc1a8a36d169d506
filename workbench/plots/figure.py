"""The figure that every plot starts from, with the package's colours."""

from io import BytesIO
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure as MatplotlibFigure

# Okabe and Ito's colours, which stay apart for colour-blind readers.
SERIES = ("#0072B2", "#D55E00", "#009E73", "#E69F00", "#CC79A7", "#56B4E9", "#000000", "#F0E442")
POSITIVE, NEGATIVE = SERIES[:2]
MUTED = "#767676"


class Figure(MatplotlibFigure):
    """A matplotlib figure that shows itself in a notebook, and that pyplot does not keep alive."""

    def _repr_png_(self) -> bytes:
        image = BytesIO()
        self.savefig(image, format="png", dpi=100)
        return image.getvalue()


def new_figure(width: float, height: float, rows: int = 1, columns: int = 1, **grid: Any) -> tuple[Figure, Any]:
    """A figure (sizes in inches) and its axes, as ``Figure.subplots`` returns them."""
    figure = Figure(figsize=(width, height), layout="constrained", facecolor="white")
    axes = figure.subplots(rows, columns, **grid)
    for ax in figure.axes:
        style(ax)
    return figure, axes


def style(ax: Axes) -> None:
    ax.spines[["top", "right"]].set_visible(False)
    ax.set_prop_cycle(color=SERIES)
    ax.set_axisbelow(True)


def literal(text: object) -> str:
    """A user's text, safe from being read as mathematics."""
    return str(text).replace("$", r"\$")
