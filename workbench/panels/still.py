"""What a widget leaves in a saved notebook."""

import warnings
from io import BytesIO
from typing import Any

from workbench.plots.figure import Figure


def png(figure: Figure, dpi: int) -> bytes:
    image = BytesIO()
    with warnings.catch_warnings():
        # The browser has fonts for every script, and a picture's missing letters are no cause for alarm there.
        warnings.filterwarnings("ignore", "Glyph .* missing from", UserWarning)
        figure.savefig(image, format="png", dpi=dpi)
    return image.getvalue()


class Still:
    """Gives a widget a picture, and a text that is the same on every run, for where no kernel is running."""

    model_id: str

    def still(self) -> Figure | None:
        """The picture."""
        return None

    def __repr__(self) -> str:
        return f"<{type(self).__name__}>"

    def _repr_mimebundle_(self, **kwargs: Any) -> Any:
        view = {"version_major": 2, "version_minor": 0, "model_id": self.model_id}
        bundle: dict[str, Any] = {"text/plain": repr(self), "application/vnd.jupyter.widget-view+json": view}
        figure = self.still()
        return bundle if figure is None else bundle | {"image/png": png(figure, 80)}
