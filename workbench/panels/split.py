"""The Split panel."""

from functools import cached_property
from typing import Any

import ipywidgets as widgets
import pandas as pd

from workbench.errors import WorkbenchError
from workbench.panels.design_controls import OptionControls, SplitControls, detectable_in
from workbench.panels.footer import File
from workbench.panels.item_lists import ItemLists
from workbench.panels.panel import Panel
from workbench.panels.pieces import Text, button, choose, offer, reveal, row, styled, tabs
from workbench.panels.question import Question
from workbench.panels.sources import Source
from workbench.panels.table import Column, Table
from workbench.panels.wording import plain
from workbench.plots.figure import POSITIVE, Figure
from workbench.results.files import FilePath, as_path
from workbench.samples.ambiguity import Ambiguous
from workbench.samples.sample import Sample
from workbench.study.conforming import CODING
from workbench.study.design import SPLIT
from workbench.study.overview import Overview
from workbench.study.parts import Data, Sealed
from workbench.study.study import Study
from workbench.validate import counted

_VIEWS = {"Split": "split", "Items and communities": "items", "Missing answers": "missing", "Options": "options"}
_MISSING = [
    Column("item", "Item"),
    Column("label", "Wording"),
    Column("count", "Missing"),
    Column("share", "Share of the exploration", lambda row: f"{row['share']:.1%}", bars={"share": POSITIVE}),
]


class SplitPanel(Panel):
    """Choose the data, their items and communities, and which rows are sealed. It shows no statistic of those.

    Parameters
    ----------
    study : Study, Sample or DataFrame, optional
    file : str or Path, optional
        A file to read, unless the study has data. What is ambiguous in it is asked in place.
    show : {"split", "items", "missing", "options"}
    paths : bool
        Offer to read files by their path on the computer where Python runs.
    **settings
        As for ``Study.use``: ``explore_share``, ``seed``, ``stratify``, or any option of ``Sample``. They
        apply to the first data, and never to a study that has been explored.

    Attributes
    ----------
    study : Study
        To give to other panels, or to use in code.
    result : Overview or None
        The items, the options and the sizes.

    Examples
    --------
    >>> panel = wb.SplitPanel(wb.datasets.bfi(), explore_share=0.25, stratify="gender")
    >>> panel.study.confirmation.n
    2100
    """

    heading = "Data and split"
    purpose = "Explore some of the people, and keep the others sealed for a fair test."
    shows = "data"
    follows = frozenset({"data", "log"})

    def __init__(
        self,
        study: Study | Data | None = None,
        *,
        file: FilePath | None = None,
        show: str = "split",
        paths: bool = True,
        active: bool = True,
        **settings: Any,
    ) -> None:
        super().__init__(study if isinstance(study, Study) else None, active=active)
        self._presets = settings  # for the first data
        self._pending: dict[str, Any] = {}  # changes on their way to the study
        self._named: tuple[str, str] = ("", "")  # the code that made the data, and what to call them
        if study is not None and not isinstance(study, Study):
            self._place(study, settings)
        elif settings and self.latest is not None and not self.latest.explored:
            self.study.use(**settings)
        self.source = Source(
            self, self._offer_first, self._read_options, label="Upload your data…", paths=paths, examples=True
        )
        self.other_button, self._choosing = button("Other data…"), False
        self.question, self.show_control = Question(self), tabs(_VIEWS)
        self.summary, self.notes = styled(Text(), "wb-lead"), Text(kind="hint")
        self.seen, self._invitation = Text(kind="notice"), Text()
        self._page = widgets.VBox()
        heading = styled(row(self.summary, self.other_button), "wb-captioned")
        self._body = widgets.VBox([heading, self.notes, self.seen, self.show_control, self._page])
        choose(self.show_control, "show", show)
        self.on(self.show_control, self.redraw)
        self.on(self.other_button, self._choose_other)
        self._file = None if file is None or self.latest is not None else as_path(file)
        self._paths = paths
        self.assemble([self._invitation, self.source, self.question], [self._body])

    @property
    def latest(self) -> Overview | None:
        return self.study.overview

    # Each page is built when it is first shown, so that the panel appears at once.

    @cached_property
    def split(self) -> SplitControls:
        return SplitControls(self, self.change)

    @cached_property
    def second_source(self) -> Source:
        label = "Upload a second sample…"
        return Source(self, self._use_second, self._coding, label=label, paths=self._paths, examples=False)

    @cached_property
    def items(self) -> ItemLists:
        return ItemLists(self, self.change)

    @cached_property
    def table(self) -> Table:
        return Table("Missing answers", rows=12)

    @cached_property
    def options(self) -> OptionControls:
        return OptionControls(self, self.change)

    def wake(self) -> None:
        file, self._file = self._file, None
        if file is not None:
            self.source.read(file, private=not self._paths)

    def change(self, **changes: Any) -> None:
        """``study.use`` as a job. A refusal is shown or asked about, and the controls go back."""
        self._pending = changes = self._pending | changes
        self.source.settler.withdraw()

        def work() -> Ambiguous | None:
            try:
                self.study.use(**changes)
            except Ambiguous as refusal:
                return refusal
            finally:
                if self.background.in_job or not self.background.busy:
                    self._pending = {}
                    self.redraw()
            return None

        def ask(refusal: Ambiguous | None) -> None:
            if refusal is not None and (overview := self.latest) is not None:
                options = overview.options | changes
                self.source.settler.ask(refusal, [], options, lambda more: self.change(**changes | more))

        self.start("Updating", work, ask)

    def _read_options(self) -> dict[str, Any]:
        return {name: value for name, value in self._presets.items() if name not in SPLIT and self.latest is None}

    def _choose_other(self) -> None:
        self._choosing = not self._choosing
        self.redraw()

    def _offer_first(self, sample: Sample, title: str) -> None:
        def place() -> None:
            self._place(
                sample, {name: value for name, value in self._presets.items() if name in SPLIT and self.latest is None}
            )
            self._named, self._choosing = (str(sample.origin), title), False
            self.redraw()

        if not self.study.latest.present() and self.study.registration is None:
            return place()
        words = f"Replace this study's data with {title}? Its results are cleared, and its log keeps what was done."
        return self.question.ask([words], "Replace the data", lambda: self.start("Splitting", place))

    def _place(self, data: Data, settings: dict[str, Any]) -> None:
        """Treat new data as the last were, and split them only if they can be split."""
        overview, settings = self.latest, {"stratify": None} | settings
        if overview is not None and not overview.n_exploration:
            self.study.use(exploration=data)
        elif overview is not None and overview.has_rows and not overview.is_split:
            self.study.use(exploration=data, confirmation=None, **settings)
        else:
            try:
                self.study.use(data, **settings)
            except WorkbenchError as refusal:
                if settings["stratify"] is not None:
                    raise
                self.study.use(exploration=data, confirmation=None, **settings)
                if getattr(data, "has_rows", True):
                    self.notice.show(f"These data were not split, so all of them are for exploring. {refusal}")

    def _coding(self) -> dict[str, Any]:
        """A second file is read as the first was."""
        options = getattr(self.latest, "options", {})
        return {name: options[name] for name in ("items", *CODING) if options.get(name) is not None}

    def _use_second(self, sample: Sample, _: str) -> None:
        self.study.use(confirmation=sample)

    def refresh(self, changed: frozenset[str]) -> None:
        overview = self.latest
        reveal(self._body, overview is not None)
        reveal(self.source.controls, overview is None or self._choosing)
        invitation = "Start with an example, or with your own file: one row for each person, or a correlation matrix."
        self._invitation.show(invitation if overview is None else None)
        if overview is None:
            return
        offer(self.show_control, list(_VIEWS.items())[: None if overview.has_rows else 2])
        both = overview.is_split or not overview.n_exploration  # a second sample's rows are not the named file's
        n = overview.n_exploration + overview.n_confirmation * both
        rows = counted(n, "row" if overview.has_rows else "participant")
        communities = len(overview.communities)
        grouping = f"in {communities} communities" if communities > 1 else "with no communities yet, which bridges need"
        origin, title = self._named
        named = f"{title}: " if origin and origin in self.script() else ""
        self.summary.show(f"{named}{rows}, and {counted(len(overview.nodes), 'item')} {grouping}.")
        self.notes.show(" ".join(overview.notes and ["Notes on the rows to explore.", *map(plain, overview.notes)]))
        sealed = isinstance(self.study.confirmation, Sealed)
        seen = self.study.already_seen if sealed else 0
        self.seen.show(
            f"{seen:,} of the sealed rows have been seen before, so a test on them is post hoc." if seen else None
        )
        match self.show_control.value:
            case "split":
                self.split.show(overview, opened=not sealed)
                self._page.children = [self.split] if overview.is_split else [self.split, self.second_source]
            case "items":
                self.items.show(overview)
                self._page.children = [self.items]
            case "missing":
                self.table.show(_missing(overview), _MISSING)
                self._page.children = [self.table]
            case "options":
                self.options.show(overview)
                self._page.children = [self.options]

    def still(self) -> Figure | None:
        if self.latest is None or (power := detectable_in(self.latest)) is None:
            return None
        figure = power.plot()
        figure.suptitle("The size of edge that each part of the data could detect")
        return figure

    def script(self) -> str:
        return "" if self.latest is None else self.study.code("data")

    def files(self) -> dict[str, File]:
        return {}


def _missing(overview: Overview) -> pd.DataFrame:
    counts = pd.Series(overview.missing, dtype=int).sort_values(ascending=False, kind="stable")
    labels = [overview.labels[node] if overview.labels[node] != node else "" for node in counts.index]
    return pd.DataFrame(
        {"item": counts.index, "label": labels, "count": counts, "share": counts / max(overview.n_exploration, 1)}
    )
