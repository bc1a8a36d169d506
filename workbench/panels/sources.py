"""Where a sample comes from: an example, an upload, or a path."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

import ipywidgets as widgets

from workbench.errors import WorkbenchError
from workbench.panels.panel import Panel
from workbench.panels.pieces import button, row, styled
from workbench.panels.settling import Options, Settler
from workbench.panels.upload import Upload
from workbench.samples import datasets
from workbench.samples.ambiguity import Ambiguous
from workbench.samples.code import call_code
from workbench.samples.reading import FILE_OPTIONS, read, read_table
from workbench.samples.sample import Sample


class PathField(widgets.HBox):
    """A path to type, and a button. Enter does the same as the button."""

    def __init__(self, panel: Panel, label: str, words: str, on_path: Callable[[Path], object]) -> None:
        self.text, self.button = styled(widgets.Text(description=label), "wb-path"), button(words)
        super().__init__([self.text, self.button])
        styled(self, "wb-row", "wb-tight")

        def submit() -> None:
            # "Copy as path" on Windows adds quotes.
            if not (path := self.text.value.strip().strip('"')):
                raise WorkbenchError("Type the file's path first.")
            on_path(Path(path))

        panel.on(self.button, submit)
        self.text.on_msg(lambda _, message, __: message.get("event") == "submit" and self.button.click())


class Source(widgets.VBox):
    """Reads a file in the background, asks about what is ambiguous, and gives the sample and its name to ``use``.

    Without ``paths`` there is no path field at all, so nothing that a browser sends can name a file of this computer.
    """

    def __init__(
        self,
        panel: Panel,
        use: Callable[[Sample, str], object],
        options: Callable[[], Options],
        *,
        label: str,
        paths: bool,
        examples: bool,
    ) -> None:
        self._panel, self._use, self._options = panel, use, options
        hint = "or drop it here: CSV, Excel, SPSS, Stata or R"
        self.upload = Upload(panel, label, hint, partial(self.read, private=True))
        self.path_field = PathField(panel, "Or a path", "Read", self.read) if paths else None
        self.settler = Settler(panel)
        titles = [(datasets.manifest()[name]["title"], name) for name in datasets.BUNDLED]
        self.example_control = widgets.Dropdown(options=[("Choose…", ""), *titles], description="Example data")
        panel.on(self.example_control, self._load_example)
        controls = [*[self.example_control] * examples, self.upload, *filter(None, [self.path_field])]
        self.controls = styled(row(*controls), "wb-settings")
        super().__init__([self.controls, self.settler])

    def read(self, path: Path, added: Options | None = None, *, private: bool = False) -> None:
        """A ``private`` file goes by its name alone in code, since its folder is of no use to the user."""
        options = self._options() | (added or {})
        self.settler.withdraw()
        if path.suffix.lower() == ".nc":
            raise WorkbenchError(f"{path.name} is not a table of data. Open a study under “Save, open and report”.")

        def retry(more: Options) -> None:
            self.read(path, options | more, private=private)

        def work() -> tuple[WorkbenchError, list[str]] | None:
            try:
                sample = read(path, **options)
            except WorkbenchError as refusal:
                columns = [] if "items" in self._options() else _columns(path, options)
                if isinstance(refusal, Ambiguous) or columns:
                    return refusal, columns
                raise
            if private:
                sample.origin = call_code("wb.read", path.name, **options)
            self._use(sample, path.name)
            return None

        def ask(doubt: tuple[WorkbenchError, list[str]] | None) -> None:
            if doubt is not None:
                self.settler.ask(*doubt, options, retry)

        self._panel.start(f"Reading {path.name}", work, ask)

    def _load_example(self) -> None:
        name, title, options = self.example_control.value, self.example_control.label, self._options()

        def load() -> None:
            sample = getattr(datasets, name)()
            self._use(sample.replace(**options) if options else sample, title)

        if name:
            self.settler.withdraw()
            self.example_control.value = ""
            self._panel.start("Loading", load)


def _columns(path: Path, options: Options) -> list[str]:
    """Where the table itself can be read, another choice of items may settle a refusal."""
    with suppress(WorkbenchError):
        given = {name: options[name] for name in FILE_OPTIONS if name in options}
        columns = read_table(path, matrix="n" in options, **given).frame.columns.tolist()
        return columns if len(columns) > 2 else []
    return []
