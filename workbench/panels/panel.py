"""What every panel is: a view of a study, with room for an error, a job's progress and its code."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from html import escape
from typing import Any, ClassVar
from weakref import WeakKeyDictionary

import ipywidgets as widgets
import traitlets

from workbench.errors import WorkbenchError
from workbench.networks.bayes import Bayes
from workbench.networks.method import Method
from workbench.networks.network import Network
from workbench.panels.background import Background, Cancelled
from workbench.panels.footer import CodeBox, Downloads, File
from workbench.panels.network_view import NetworkView
from workbench.panels.pieces import Text, reveal, styled
from workbench.panels.still import Still
from workbench.panels.wording import plain
from workbench.study.parts import Data
from workbench.study.state import RESULTS
from workbench.study.study import Study

EVERYTHING = frozenset({"data", "registration", "draft", "layout", "log", "practice", "path", *RESULTS})
_FIRST_WAIT = 10  # seconds for which a new panel holds up its cell; a longer job goes on in the background
_FORMATS = {"PNG": "png", "SVG": "svg", "PDF": "pdf", "CSV": "csv", "Excel": "xlsx"}
# A change of items or communities clears a study's network, and the next one should still be by the user's method.
_LAST_METHODS: WeakKeyDictionary[Study, Method] = WeakKeyDictionary()


class Panel(Still, widgets.VBox):
    """The base of the panels.

    A subclass calls ``__init__``, makes its controls, ties them to handlers with ``on``, and ends with
    ``assemble``. Handlers change the study, directly or through ``start``; ``refresh`` draws what the study holds.
    So a change by mouse and one by code take the same path to the screen.

    Attributes
    ----------
    study : Study
    active : bool
        While False, the panel runs no step and draws nothing. It catches up on becoming True.
    """

    heading: ClassVar[str]
    purpose: ClassVar[str]  # one line under the heading
    shows: ClassVar[str]  # the name of its result in ``study.latest``
    follows: ClassVar[frozenset[str]] = EVERYTHING  # the changes that call for ``refresh``
    splits: ClassVar[bool] = False  # whether a bare sample is split, or explored whole

    active = traitlets.Bool(True)

    def __init__(self, study: Study | Data | None = None, *, active: bool = True) -> None:
        super().__init__(active=active, _view_count=0)
        self._own_study = not isinstance(study, Study)
        if not isinstance(study, Study):
            study = Study(study) if self.splits else Study(exploration=study)
        self.study = study
        self.message, self.notice = Text(kind="error"), Text(kind="notice")
        self.background = Background(on_cancel=lambda: self.notice.show("Cancelled. Nothing was changed."))
        self.downloads, self.code_box = Downloads(attempt=self.attempt), CodeBox()
        # The study's own lock, so that no job changes it halfway through a drawing.
        self._drawing, self._quiet = study._ledger.lock, threading.local()
        self._views: list[NetworkView] = []
        self._discarded = False
        self._stop_observing: Callable[[], None] = lambda: None

    def assemble(self, controls: list[Any], body: list[Any]) -> None:
        """Lay the panel out, with errors and progress between its controls and its body, and bring it to life."""
        header = widgets.HTML(f"<h3>{escape(self.heading)}</h3><p>{escape(self.purpose)}</p>")
        footer = styled(widgets.HBox([self.code_box, self.downloads]), "wb-footer")
        status = [self.message, self.notice, self.background]
        self.children = [styled(header, "wb-header"), *controls, *status, *body, footer]
        self.add_class("wb-panel")
        self._stop_observing = self.study.observe(self.study_changed)
        self._note_method()
        self.observe(self._activate, "active")
        self.observe(self._count_views, "_view_count")
        self._activate()
        self.background.wait(_FIRST_WAIT)

    # For subclasses to fill in

    def refresh(self, changed: frozenset[str]) -> None:
        """Draw what the study holds. Controls that are set here call no handler."""
        raise NotImplementedError

    def wake(self) -> None:
        """Run the steps that the panel cannot do without. Called when it is made, or becomes active."""

    def script(self) -> str:
        """The Python that gives the present result."""
        return "" if self.latest is None else self.study.code(self.shows)

    def files(self) -> dict[str, File]:
        """What can be downloaded, by the words on its button."""
        if self.latest is None:
            return {}
        return {words: (f"{self.shows}.{suffix}", self._export) for words, suffix in _FORMATS.items()}

    # For later cells

    @property
    def latest(self) -> Any:
        """The study's result as it stands, or None."""
        return getattr(self.study.latest, self.shows)

    @property
    def result(self) -> Any:
        """The panel's result, or None if it has none. This waits for a job that is still running."""
        self.background.wait()
        return self.latest

    @property
    def error(self) -> str:
        """The error that the panel shows, if any."""
        return self.message.text

    @property
    def code(self) -> str:
        """What Show code shows."""
        script = self.script()
        if self._own_study and "= study." in script:
            return f"study = panel.study  # where `panel` is this {type(self).__name__}\n{script}"
        return script

    def close(self) -> None:
        if hasattr(self, "_stop_observing"):  # a refused panel is closed too
            self._stop_observing()
            self.background.cancel()
        super().close()

    # For subclasses to use

    def on(self, control: Any, handler: Callable[[], object], trait: str = "value") -> None:
        """Call ``handler`` when the user changes a control or clicks a button, and show any refusal in place."""

        def respond(_: Any) -> None:
            if not getattr(self._quiet, "depth", 0):
                with self.attempt():
                    handler()

        if isinstance(control, widgets.Button):
            control.on_click(respond)
        else:
            control.observe(respond, trait)

    @contextmanager
    def quietly(self) -> Iterator[None]:
        """Set controls without calling their handlers."""
        self._quiet.depth = getattr(self._quiet, "depth", 0) + 1
        try:
            yield
        finally:
            self._quiet.depth -= 1

    @contextmanager
    def attempt(self, *, afresh: bool = True) -> Iterator[None]:
        """Show a refusal in place of raising it, and leave the rest of the panel as it is."""
        if afresh:
            self.message.show()
            self.notice.show()
        try:
            yield
        except (WorkbenchError, OSError) as error:
            self.message.show(plain(str(error)))
        except Cancelled:
            raise
        except Exception as error:
            self.message.show(f"Something went wrong ({type(error).__name__}: {error}). Your work is kept.")
            raise

    def start(self, label: str, work: Callable[[], Any], then: Callable[[Any], object] | None = None) -> None:
        """Run ``work`` in the background, and give its outcome to ``then``.

        If it is cancelled, or another job starts, the study records nothing of it and ``then`` is not called.
        """

        def job() -> None:
            with self.attempt():
                try:
                    with self.study.guard(self.background.check):
                        outcome = work()
                except WorkbenchError:
                    self.background.check()  # a late refusal is as unwanted as a late result
                    raise
                if then is not None:
                    with self._drawing:
                        self.background.check()
                        then(outcome)

        self.background.start(label, job)

    def redraw(self, changed: frozenset[str] = frozenset()) -> None:
        """Refresh, as after a change of the panel's own settings."""
        with self._drawing, self.quietly():
            with self.attempt(afresh=False):
                self.refresh(changed)
            self._share_layout()

    def refit(self, **group: Any) -> Network:
        """Explore by the method that was last used on this study."""
        return self.study.explore(_LAST_METHODS.get(self.study, Bayes()), **group)

    def network_view(self, **options: Any) -> NetworkView:
        """A network view whose dragged nodes are those of the study, and so of every other view."""
        view = NetworkView(**options)
        self._views.append(view)
        self.on(view, lambda: setattr(self.study, "layout", view.positions), "positions")
        return view

    def layout_option(self) -> dict[str, Any]:
        """The argument that carries the dragged nodes, if any, into a figure."""
        moved = self._moved(self.study.network)
        return {"layout": moved} if moved else {}

    def _moved(self, network: Network | None) -> dict[str, Any]:
        layout = self.study.layout
        return {} if network is None else {node: layout[node] for node in network.nodes if node in layout}

    # Following the study

    @property
    def awake(self) -> bool:
        return self.active and not self._discarded

    def study_changed(self, changed: frozenset[str]) -> None:
        self._note_method()
        if not self.awake:
            return
        if "data" in changed and not self.background.in_job and self.background.cancel():
            self.notice.show("Stopped, because the data have changed.")
        if changed & {"data", self.shows}:
            self.message.show()
        if changed & (self.follows - {"layout"}):
            self.redraw(changed)
        elif "layout" in changed:
            with self._drawing, self.quietly():
                self._share_layout()

    def _note_method(self) -> None:
        if (network := self.study.network) is not None:
            _LAST_METHODS[self.study] = network.method

    def _share_layout(self) -> None:
        """Also renews the code and the files, which may name the layout."""
        for view in self._views:
            view.positions = self._moved(view.network)
        self.code_box.code = self.code
        self.downloads.offer(self.files())
        reveal(self.downloads, self.downloads.buttons)

    def _activate(self, _: Any = None) -> None:
        if self.active:
            self.redraw(EVERYTHING)
            with self.attempt(afresh=False):
                if not self.background.busy:
                    self.wake()

    def _count_views(self, change: Any) -> None:
        # Running a cell again leaves its old panel alive. That one must not slow down the new one.
        was_discarded, self._discarded = self._discarded, not change.new
        if was_discarded and self.active:
            self.redraw(EVERYTHING)

    def _export(self, path: Any) -> None:
        if path.suffix in (".png", ".svg", ".pdf") and (figure := self.still()) is not None:
            figure.savefig(path, dpi=300)
        else:
            self.latest.export(path)
