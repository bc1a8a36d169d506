"""A file from the user's computer, sent in chunks: Jupyter drops a message of more than 10 MB."""

import re
import shutil
import tempfile
import weakref
from collections.abc import Callable
from pathlib import Path
from typing import Any

import anywidget
import traitlets

from workbench.errors import WorkbenchError
from workbench.panels.assets import asset, module
from workbench.panels.panel import Panel
from workbench.samples.reading.grid import check_bytes


class Upload(anywidget.AnyWidget):
    """A button, and a place to drop a file. The file keeps its name, in a folder that lasts until the next one."""

    _esm = module("upload.js")
    _css = asset("theme.css", "split.css")

    label = traitlets.Unicode().tag(sync=True)
    hint = traitlets.Unicode().tag(sync=True)

    def __init__(self, panel: Panel, label: str, hint: str, on_file: Callable[[Path], object]) -> None:
        super().__init__(label=label, hint=hint)
        self._panel, self._on_file = panel, on_file
        self._ticket: str | None = None
        self._discard: Callable[[], object] = lambda: None
        self.on_msg(lambda _, header, buffers: self.receive(header, b"".join(buffers)))

    def receive(self, header: dict[str, Any], chunk: bytes) -> None:
        """Take one chunk. The browser waits for the answer before it sends the next."""
        more = False
        try:
            with self._panel.attempt():
                path = self._append(header, chunk)
                more = path.stat().st_size < header["size"]
                if not more:
                    self._on_file(path)
        finally:
            self.send({"ticket": header["ticket"], "more": more})

    def _append(self, header: dict[str, Any], chunk: bytes) -> Path:
        check_bytes(max(header["size"], header["start"] + len(chunk)))
        if header["start"] == 0:
            self._discard()
            folder, self._ticket = tempfile.mkdtemp(), header["ticket"]
            self._discard = weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
            # The browser's name for it must not lead out of the folder, on any system.
            name = re.sub(r'[\x00-\x1f<>:"/\\|?*]', "_", header["name"])[-100:].strip(". ")
            self._path = Path(folder, name or "upload")
            self._path.touch()
        if header["ticket"] != self._ticket or header["start"] != self._path.stat().st_size:
            raise WorkbenchError("The upload was interrupted. Choose the file again.")
        with self._path.open("ab") as file:
            file.write(chunk)
        return self._path
