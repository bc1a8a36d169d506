"""The foot of every panel: its code, and files to download."""

import tempfile
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any

import anywidget
import traitlets

from workbench.panels.assets import asset, module

File = tuple[str, Callable[[Path], object]]  # its name, and what writes it to a path
_CHUNK = 4 * 2**20  # Jupyter drops a message of more than 10 MB


class Downloads(anywidget.AnyWidget):
    """A button for each of some files, which are written when they are asked for."""

    _esm = module("downloads.js")

    label = traitlets.Unicode().tag(sync=True)
    buttons: Any = traitlets.List().tag(sync=True)

    def __init__(
        self, label: str = "Download", attempt: Callable[[], AbstractContextManager[Any]] = nullcontext
    ) -> None:
        super().__init__(label=label)
        self._attempt = attempt
        self._files: Mapping[str, File] = {}
        self.on_msg(lambda _, request, __: self._deliver(request))

    def offer(self, files: Mapping[str, File]) -> None:
        """The files, by the words on their buttons."""
        self._files, self.buttons = files, list(files)

    def fetch(self, words: str) -> bytes:
        name, write = self._files[words]
        with tempfile.TemporaryDirectory() as folder:
            write(Path(folder, name))
            return Path(folder, name).read_bytes()

    def _deliver(self, request: dict[str, str]) -> None:
        with self._attempt():
            content = self.fetch(request["words"])
            for start in range(0, len(content), _CHUNK):
                self.send(request, [content[start : start + _CHUNK]])
            self.send(request | {"name": self._files[request["words"]][0]})


class CodeBox(anywidget.AnyWidget):
    """Show code. Being in every panel, it also brings the stylesheet and names the panel's controls."""

    _esm = module("code_box.js")
    _css = asset("theme.css", "panels.css")

    code = traitlets.Unicode().tag(sync=True)
