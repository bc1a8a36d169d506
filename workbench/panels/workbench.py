"""All five panels, as the steps of one study."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import ipywidgets as widgets

import workbench as wb
from workbench.errors import WorkbenchError
from workbench.panels.file_menu import FileMenu, documents, saved_study
from workbench.panels.footer import File
from workbench.panels.panel import EVERYTHING, Panel
from workbench.panels.pieces import Text, button, reveal, row, styled
from workbench.panels.steps import STEPS, Steps, seal_words
from workbench.plots.figure import Figure
from workbench.results.files import FilePath, as_path
from workbench.study.parts import Data
from workbench.study.study import Study
from workbench.validate import check_choice


class Workbench(Panel):
    """A whole study by mouse: data and split, explore, bridges, hypotheses, and prediction error.

    Parameters
    ----------
    study : Study, Sample or DataFrame, optional
        A sample is split in half.
    step : {"data", "explore", "bridges", "hypotheses", "error"}
        Where to start.
    file : str or Path, optional
        Data to read, or a saved study (``.nc``) to work on a copy of.
    practice : bool
        Allow starting over. Every result then says that this is practice.
    paths : bool
        Offer to read and write files by their path on the computer where Python runs, beside uploads and downloads.
    settings : dict, optional
        By step, the arguments of its panel, such as ``{"explore": {"method": wb.NHST()}}``.

    Attributes
    ----------
    study : Study
        Opening a file replaces it.
    step : str
        Read or set it as the mouse does.

    Examples
    --------
    >>> bench = wb.Workbench(wb.datasets.bfi(), "explore")
    >>> bench.panel("explore").result is bench.study.network
    True
    """

    heading = "Network workbench"
    purpose = "Explore, confirm and cross-validate a partial-correlation network."
    shows = "study"
    follows = EVERYTHING - {"draft", "layout"}

    def __init__(
        self,
        study: Study | Data | None = None,
        step: str = "data",
        *,
        file: FilePath | None = None,
        practice: bool = False,
        paths: bool = True,
        settings: Mapping[str, Mapping[str, Any]] | None = None,
    ) -> None:
        self._panels: dict[str, Panel] = {}
        self._settings = {name: dict(arguments) for name, arguments in (settings or {}).items()}
        for name in [step, *self._settings]:
            check_choice("step", name, STEPS)
        if file is not None and study is not None:
            raise WorkbenchError("Give either a study or a file, not both.")
        if file is not None and as_path(file).suffix.lower() == ".nc":
            study, file = saved_study(as_path(file), autosave=False), None
        self.splits = getattr(study, "has_rows", True)  # type: ignore[misc]
        super().__init__(study)
        if practice:
            self.study.practice = True
        self._paths = paths
        self._settings.setdefault("data", {}).update({} if file is None else {"file": file})
        self.steps, self.badges = Steps(value=step if file is None else "data"), styled(Text(), "wb-badges")
        self.back_button, self.next_button = button("Back"), button("Next", primary=True)
        self.menu_button, self._drawer, self._stage = button("Save, open and report"), widgets.VBox(), widgets.VBox()
        reveal(self._drawer, False)

        self.on(self.steps, self._show_step)
        self.on(self.back_button, lambda: self._go(-1))
        self.on(self.next_button, lambda: self._go(1))
        self.on(self.menu_button, self._toggle_menu)
        self.assemble([], [])
        header, *status, _ = self.children
        top = styled(row(header, self.badges, self.menu_button), "wb-top")
        onward = styled(row(self.back_button, self.next_button), "wb-onward")
        self.children = [top, self._drawer, *status, self.steps, self._stage, onward]
        self.add_class("wb-workbench")
        self._build(self.step, active=True)  # which waits for its result, so that the still picture has it
        self._show_step()

    @property
    def step(self) -> str:
        return self.steps.value

    @step.setter
    def step(self, step: str) -> None:
        check_choice("step", step, STEPS)
        self.steps.value = step

    @property
    def latest(self) -> Study:
        return self.study

    def panel(self, step: str) -> Any:
        """A step's panel. It is built when it is first wanted, and runs nothing until it is shown."""
        check_choice("step", step, STEPS)
        if step not in self._panels:
            self._build(step, active=False)
        return self._panels[step]

    def _build(self, step: str, active: bool) -> None:
        arguments = self._settings.get(step, {}) | ({"paths": self._paths} if step == "data" else {})
        self._panels[step] = getattr(wb, STEPS[step][1])(self.study, **arguments, active=active)
        reveal(self._panels[step], active)
        self._stage.children = list(self._panels.values())

    @cached_property
    def menu(self) -> FileMenu:
        return FileMenu(self, self._adopt, self._paths)

    def close(self) -> None:
        self._close_panels()
        super().close()

    def _adopt(self, study: Study) -> None:
        self._stop_observing()
        self._close_panels()
        self.study, self._own_study, self._drawing = study, True, study._ledger.lock
        self._settings.pop("data", None)  # they were for the first study's data
        self._stop_observing = study.observe(self.study_changed)
        self._note_method()
        reveal(self._drawer, False)
        with self.quietly():
            self.step = (
                "data" if study.network is None else "hypotheses" if study.draft or study.registration else "explore"
            )
        self._show_step()

    def _close_panels(self) -> None:
        panels, self._panels = self._panels, {}
        if panels:
            self._stage.children = []
        for panel in panels.values():
            panel.close()

    def _go(self, by: int) -> None:
        names = list(STEPS)
        self.step = names[min(max(names.index(self.step) + by, 0), len(names) - 1)]
        self.steps.send("focus")

    def _show_step(self) -> None:
        shown = self.panel(self.step)
        for panel in self._panels.values():
            reveal(panel, panel is shown)
            panel.active = panel is shown
        self.redraw()

    def _toggle_menu(self) -> None:
        self._drawer.children = [self.menu]
        reveal(self._drawer, self._drawer.layout.display)
        self.redraw()

    def refresh(self, changed: frozenset[str]) -> None:
        study, titles = self.study, [title for title, _ in STEPS.values()]
        self.steps.show(study)
        self.badges.show("Practice" if study.practice else None, seal_words(study))
        at = list(STEPS).index(self.step)
        reveal(self.back_button, at > 0)
        reveal(self.next_button, at + 1 < len(titles))
        self.next_button.description = f"Next: {titles[min(at + 1, len(titles) - 1)]}"
        self.next_button.disabled = study.overview is None
        if self._drawer.layout.display is None:
            self.menu.refresh()

    def still(self) -> Figure | None:
        network = self.study.network
        if self.step == "data" and network is not None:
            return network.plot(**self.layout_option())
        return self.panel(self.step).still()

    def script(self) -> str:
        return "" if self.study.overview is None else self.study.code()

    def files(self) -> dict[str, File]:
        return documents(self.study)
