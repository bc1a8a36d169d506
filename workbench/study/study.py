"""A study: explore one part of the data, register hypotheses, and confirm them on the other."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from workbench.errors import WorkbenchError
from workbench.hypotheses.confirmation import Confirmation
from workbench.hypotheses.language import Hypotheses
from workbench.networks.bayes import Bayes
from workbench.networks.method import Method
from workbench.networks.network import Network
from workbench.results.files import FilePath, as_path
from workbench.results.report import Report, Reported
from workbench.study import confirming, log, opening
from workbench.study.exploring import Exploring
from workbench.study.ledger import Ledger, Observer
from workbench.study.overview import Overview, overview
from workbench.study.parts import Data, Part, Sealed, fingerprint, size
from workbench.study.registration import Registration, prepare
from workbench.study.script import script
from workbench.study.state import RESULTS, State
from workbench.study.storage import record
from workbench.study.summary import summarise
from workbench.validate import DEFAULT_SEED, check_choice, check_number


class Study(Exploring, Reported):
    """Keeps the confirmation data sealed until hypotheses are registered, and records each step.

    It guards against accidents, not against someone who means to cheat.

    Parameters
    ----------
    sample : Sample, DataFrame, or a mapping of groups to either
        The data to split.
    explore_share, seed, stratify
        As in ``wb.split``.
    path : str or Path, optional
        A file to which the study saves itself after each step. If it exists, the study resumes from it.
    exploration, confirmation : optional
        Two separate samples, in place of a split. Either or both may come later.
    practice : bool
        Allow ``start_over``. Every result and document then says that this is practice.

    Examples
    --------
    >>> study = wb.Study(wb.datasets.bfi(), seed=1)
    >>> network = study.explore()
    >>> study.confirmation
    Sealed: 1,400 rows. Register hypotheses, then call study.confirm().
    >>> registration = study.register("N1--N2 > A5--E4 > 0")
    >>> study.confirm().verdict.supported
    'H1'
    >>> study.log["step"].tolist()
    ['data', 'explore', 'register', 'confirm']
    """

    def __init__(
        self,
        sample: Data | None = None,
        explore_share: float = 0.5,
        seed: int = DEFAULT_SEED,
        path: FilePath | None = None,
        *,
        stratify: str | Sequence[str] | None = None,
        exploration: Data | None = None,
        confirmation: Data | None = None,
        practice: bool = False,
    ) -> None:
        data = {"sample": sample, "exploration": exploration, "confirmation": confirmation}
        split = {"explore_share": explore_share, "seed": seed, "stratify": stratify}
        super().__init__(opening.start(data | split, None if path is None else as_path(path), practice))

    @property
    def _state(self) -> State:
        return self._ledger.state

    # The data

    @property
    def exploration(self) -> Part | None:
        """The sample to explore. Once it has been handed out, its rows count as explored."""
        design = self._state.design
        self._ledger.note(lambda state: state.having_explored(design))
        return design.exploration

    @property
    def confirmation(self) -> Part | Sealed | None:
        """The confirmation sample once it has been opened; until then, only its size."""
        state = self._state
        if state.opened is not None or state.design.confirmation is None:
            return state.opened
        return Sealed(size(state.design.confirmation))

    @property
    def overview(self) -> Overview | None:
        """The items, options, sizes and notes, or None with no data. Reading it explores nothing."""
        return overview(self._state)

    @property
    def already_seen(self) -> int:
        """How many of the rows that ``confirm`` would use have been explored or looked at."""
        return self._state.already_seen

    def use(self, sample: Data | None = None, **changes: Any) -> None:
        """Change the data, the split or the sample's options. The study remembers every row that it has seen.

        Parameters
        ----------
        sample : optional
            Other data to split.
        **changes
            ``exploration`` or ``confirmation`` (None removes one); ``explore_share``, ``seed`` or ``stratify``;
            ``split=False`` to explore the whole sample, or ``split=True`` to split the exploration;
            or any option of ``wb.Sample``, such as ``items`` or ``communities``.
        """
        changes |= {} if sample is None else {"sample": sample}
        self._ledger.commit(lambda state: opening.changed(state, changes))

    # The seal

    @property
    def registration(self) -> Registration | None:
        """The registration that ``confirm`` would test."""
        return self._state.registration

    def register(
        self,
        hypotheses: Hypotheses | None = None,
        prior_sd: float = 0.25,
        *,
        prior_probabilities: Any = None,
        null: bool = True,
        groups: str | Sequence[Any] | None = None,
        n: int | None = None,
        link: str | None = None,
    ) -> Registration:
        """Fix the hypotheses, the prior and the sample's options. Registering the same again changes nothing.

        Parameters
        ----------
        hypotheses, prior_sd, prior_probabilities, null
            As in ``wb.confirm``. The hypotheses are by default the ``draft``.
        groups : str or list of str, optional
            For hypotheses across groups: the column that holds them or, with no data yet, their names.
        n : int, optional
            The planned size of a confirmation sample that is still to be collected.
        link : str, optional
            The address of a public registration. It can be added later by registering the same again.
        """

        def change(state: State) -> State:
            tried = [entry.detail for entry in reversed(log.since_data(state.log)) if entry.step == "explore"]
            stated = state.draft if hypotheses is None else hypotheses
            new = prepare(state.design, tried, stated, prior_sd, prior_probabilities, null, groups, n, link)
            return state.with_registration(new)

        registration = self._ledger.commit(change).registration
        assert registration is not None
        return registration

    def confirm(self, sample: Data | None = None, *, check_coding: bool = True) -> Confirmation:
        """Test the registered hypotheses, under the registered options. Repeating this is not a new look.

        A test on rows that were explored or looked at before, or of hypotheses that were registered after a
        look, is marked post hoc.

        Parameters
        ----------
        sample : optional
            New data, in place of the sealed ones. They must not overlap the exploration.
        check_coding : bool
            Refuse separate data whose answer codes, or whose items' directions, are not the exploration's.
        """
        return confirming.look(self._ledger, sample, check_coding)

    def combined(self, method: Method | None = None, *, group: str | None = None) -> Network:
        """After confirming: the network of all rows, which is descriptive. The method is by default the latest."""
        chosen = method or (Bayes() if self.network is None else self.network.method)
        return self._step("combined", lambda state: confirming.combined(state, chosen, group), repr(chosen))

    @property
    def log(self) -> pd.DataFrame:
        """One row for each step."""
        return log.to_frame(self._state.log)

    @property
    def practice(self) -> bool:
        """Whether ``start_over`` is allowed. It can be turned on before the first registration, and never off."""
        return self._state.practice

    @practice.setter
    def practice(self, practice: bool) -> None:
        if self.practice and not practice:
            raise WorkbenchError("A practice study stays one. Start a new study, on data that you have not seen.")
        if practice:
            self._ledger.commit(opening.practising)

    def start_over(self) -> None:
        """In a practice study: forget every step, and seal the confirmation data again."""
        if not self.practice:
            raise WorkbenchError("A study never forgets a look. To be able to start over, use practice=True.")

        def change(old: State) -> State:
            new = opening.practising(State(opening=old.opening, layout=old.layout))
            return new.with_design(old.design, [])

        self._ledger.commit(change)

    # What panels keep and follow

    @property
    def draft(self) -> str:
        """Hypotheses in the making, as text. It need not parse yet."""
        return self._state.draft

    @draft.setter
    def draft(self, text: str) -> None:
        if not isinstance(text, str):
            raise WorkbenchError(f"The draft is text, not a {type(text).__name__}.")
        self._adjust("draft", text)

    @property
    def layout(self) -> dict[str, tuple[float, float]]:
        """Where the user has moved nodes to, as ``{node: (x, y)}``. Assign a whole mapping."""
        return dict(self._state.layout)

    @layout.setter
    def layout(self, positions: Mapping[str, Sequence[float]]) -> None:
        try:
            moved = {str(node): (check_number("x", x), check_number("y", y)) for node, (x, y) in positions.items()}
        except (AttributeError, TypeError, ValueError) as error:
            raise WorkbenchError("A layout gives each node two numbers, as in {'A1': (0.2, -0.5)}.") from error
        self._adjust("layout", moved)

    def _adjust(self, name: str, value: Any) -> None:
        self._ledger.commit(lambda s: s if getattr(s, name) == value else replace(s, **{name: value}), adjustment=True)

    def observe(self, observer: Observer) -> Callable[[], None]:
        """Call ``observer`` after each change, in the thread that made it. Returns a function that stops this.

        It is given the names of what changed: ``"data"``, ``"registration"``, ``"draft"``, ``"layout"``,
        ``"log"``, ``"practice"``, ``"path"``, and those of ``latest``.
        """
        observers = self._ledger.observers
        observers.append(observer)
        return lambda: observers.remove(observer) if observer in observers else None

    def code(self, *results: str) -> str:
        """Python that reproduces the named results of ``latest``; ``"data"`` gives the split; by default, all."""
        state = self._state
        for name in results:
            check_choice("result", name, ("data", *RESULTS))
            if name != "data" and name not in state.calls:
                raise WorkbenchError(f"This study has no {name.replace('_', ' ')} yet. Run that step first.")
        return script(state, results or state.calls, self.path)

    # Files

    @property
    def path(self) -> Path | None:
        """The file to which the study saves itself."""
        return None if self._ledger.file is None else self._ledger.file.path

    def save(self, path: FilePath | None = None, *, autosave: bool = False) -> None:
        """Write the study to one netCDF file, which holds the used columns of its data, sealed rows included.

        A file is replaced only if this study knows all that it holds. With ``autosave``, the file becomes the
        study's ``path``.
        """
        target = self.path if path is None else as_path(path)
        if target is None:
            raise WorkbenchError("This study has no file yet. Name one, as in study.save('study.nc').")
        opening.save(self._ledger, target, autosave)

    def preregistration(self, path: FilePath) -> Path:
        """Write what was registered, as one HTML file (``.html``) or as Markdown (``.md``)."""
        from workbench.study.preregistration import write_preregistration

        if self.registration is not None:
            self.exploration  # noqa: B018  (the planned chance rests on it)
        return write_preregistration(self._state, as_path(path))

    def report(self, path: FilePath) -> Path:
        """Write one HTML file: Methods and Results paragraphs, every result, the log, and a script."""
        from workbench.study.report import write_report

        saved = (file for file in (self.path, *reversed(self._ledger.files)) if file is not None and file.is_file())
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing from font")  # the browser draws the figures' text
            return write_report(self._state, as_path(path), next(saved, None))

    def summary(self) -> Report:
        return summarise(self._state)

    def __eq__(self, other: object) -> bool:
        def essence(state: State) -> list[Any]:
            kept = {name: value for name, value in record(state).items() if name not in ("explored", "memory")}
            return [kept, state.design.record, fingerprint(state.opened), state.latest, state.looks]

        return isinstance(other, Study) and essence(self._state) == essence(other._state)

    __hash__ = object.__hash__


def load_study(path: Path, autosave: bool) -> Study:
    study = Study(path=path)
    if not autosave:
        study._ledger = Ledger(study._state)
    return study
