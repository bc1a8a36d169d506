"""Saving and opening a study, its documents, and its log."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import ipywidgets as widgets

from workbench.errors import WorkbenchError
from workbench.loading import load
from workbench.panels.footer import File
from workbench.panels.panel import Panel
from workbench.panels.pieces import Text, row, styled
from workbench.panels.question import Question
from workbench.panels.sources import PathField
from workbench.panels.upload import Upload
from workbench.results.report import Report
from workbench.study.study import Study


class FileMenu(widgets.VBox):
    """Takes over the panel's downloads and code. A study that is opened goes to ``adopt``."""

    def __init__(self, panel: Panel, adopt: Callable[[Study], object], paths: bool) -> None:
        self._panel, self._adopt, self._paths = panel, adopt, paths
        self.save_field = PathField(panel, "Keep saving to", "Save", self._save) if paths else None
        self.open_field = PathField(panel, "Or a path", "Open", partial(self._open, autosave=True)) if paths else None
        self.question, self._saving, self._log = Question(panel), Text(kind="hint"), Text(kind="hint")
        self.upload = Upload(panel, "Open a saved study…", "or drop it here", partial(self._open, autosave=False))
        saving = [panel.downloads, *filter(None, [self.save_field]), self._saving]
        opening = [row(self.upload, *filter(None, [self.open_field])), self.question]
        super().__init__([*saving, *opening, self._log, panel.code_box])
        styled(self, "wb-settings")

    def refresh(self) -> None:
        study = self._panel.study
        kept = f"The study saves itself to {study.path}." if study.path else "This study is not being saved."
        kept = kept if self._paths else "Closing or reloading this page ends the study. Download it to keep it."
        self._saving.show(f"{kept} Its file holds the data, sealed rows included; the documents hold no one's answers.")
        steps = [f"{one.time}, {one.step}: {one.detail} {one.mark}" for one in study.log.tail(6).itertuples()]
        self._log.show(Report("The latest steps of the log", steps) if steps else None)

    def _save(self, path: Path) -> None:
        self._panel.study.save(path if path.suffix else path.with_name(f"{path.name}.nc"), autosave=True)

    def _open(self, path: Path, autosave: bool) -> None:
        adopt, present = partial(self._adopt, saved_study(path, autosave)), self._panel.study
        if present.path is not None or (present.log.empty and not present.draft):
            adopt()
        else:
            words = f"Open {path.name} in place of the present study? What you have not saved or downloaded is lost."
            self.question.ask([words], "Open it", adopt)


def documents(study: Study) -> dict[str, File]:
    files: dict[str, File] = {"Study": ("study.nc", study.save)}
    if study.registration is not None:
        files["Preregistration"] = ("preregistration.html", study.preregistration)
        files["Preregistration as Markdown"] = ("preregistration.md", study.preregistration)
    return files | {"Report": ("report.html", study.report)}


def saved_study(path: Path, autosave: bool) -> Study:
    try:
        study = load(path, autosave=autosave)
    except WorkbenchError as refusal:
        if path.suffix.lower() == ".nc" or not path.is_file():
            raise
        raise WorkbenchError(f"{path.name} is not a saved study. Read data under “Data and split”.") from refusal
    if not isinstance(study, Study):
        raise WorkbenchError(f"{path.name} holds one result, not a study. Choose a file that a study was saved to.")
    return study
