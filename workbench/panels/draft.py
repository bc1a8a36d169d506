"""Rival hypotheses in the making: as text and as tiers, kept in step, with their history."""

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from workbench.errors import WorkbenchError
from workbench.hypotheses.hypothesis import BARE_NAME, Hypothesis
from workbench.hypotheses.language import parse_hypotheses
from workbench.hypotheses.terms import Edge, quoted
from workbench.panels.arranging import Chains, places


@dataclass(frozen=True)
class Sketch:
    """Unlike a ``Hypothesis``, it may be empty or contradict itself on the way to something else."""

    name: str
    chains: Chains = ()

    @property
    def edges(self) -> list[Edge]:
        return list(dict.fromkeys(edge for _, term in places(self.chains) for edge, _ in term.weights))

    def __str__(self) -> str:
        return f"{quoted(self.name, BARE_NAME)}: {' & '.join(map(str, self.chains))}"


@dataclass(frozen=True)
class Version:
    text: str = ""
    sketches: tuple[Sketch, ...] = (Sketch("H1"),)
    current: int = 0  # the sketch that a click on an edge goes to
    in_step: bool = True  # False while the text cannot be read; the sketches are then those of the last that could


class Draft:
    """``hypotheses`` is what the text says, unless ``problem`` says why that cannot be tested."""

    def __init__(self) -> None:
        self.version = Version()
        self.hypotheses: list[Hypothesis] = []
        self.problem = ""
        self.past: list[Version] = []
        self.future: list[Version] = []
        self.nodes: list[str] | None = None
        self.groups: list[str] | None = None
        self._typing = False

    @property
    def text(self) -> str:
        return self.version.text

    @property
    def sketch(self) -> Sketch:
        return self.version.sketches[self.version.current]

    def know(self, nodes: list[str] | None, groups: list[str] | None) -> None:
        """Say which nodes and groups there are."""
        if (nodes, groups) != (self.nodes, self.groups):
            self.nodes, self.groups = nodes, groups
            self._adopt(self.version)

    def write(self, text: str, *, typing: bool = False) -> None:
        """Replace the text. A run of ``typing`` is undone as one."""
        if text != self.text:
            self._record(replace(self.version, text=text, in_step=False), typing)

    def arrange(self, chains: Chains) -> None:
        """Give the current sketch other chains."""
        self._change_current(replace(self.sketch, chains=chains))

    def select(self, at: int) -> None:
        self.version = replace(self.version, current=range(len(self.version.sketches))[at])

    def rename(self, name: str) -> None:
        if not (name := name.strip()) or not name.isprintable():
            raise WorkbenchError("A hypothesis needs a name of one line.")
        self._change_current(replace(self.sketch, name=name))

    def add(self, chains: Chains = ()) -> None:
        """Begin a rival."""
        sketches = self.version.sketches
        name = _free_name((f"H{number}" for number in itertools.count(len(sketches) + 1)), sketches)
        self._change([*sketches, Sketch(name, chains)], len(sketches))

    def remove(self) -> None:
        sketches, at = self.version.sketches, self.version.current
        self._change([*sketches[:at], *sketches[at + 1 :]] or Version().sketches, max(at - 1, 0))

    def insert(self, text: str) -> None:
        """Add those hypotheses of ``text`` that the draft lacks."""
        new = [one for one in parse_hypotheses(text, self.nodes, self.groups) if one not in self.hypotheses]
        if not new:
            raise WorkbenchError("The draft already says that. Choose another pattern.")
        sketches = [sketch for sketch in self.version.sketches if sketch.chains]
        for one in new:
            names = itertools.chain([one.name], (f"{one.name} {number}" for number in itertools.count(2)))
            sketches.append(Sketch(_free_name(names, sketches), one.chains))
        self._change(sketches, len(sketches) - len(new))

    def undo(self) -> None:
        self._travel(self.past, self.future)

    def redo(self) -> None:
        self._travel(self.future, self.past)

    def _travel(self, source: list[Version], target: list[Version]) -> None:
        if source:
            target.append(self.version)
            self._typing = False
            self._adopt(source.pop())

    def _change_current(self, sketch: Sketch) -> None:
        sketches, at = self.version.sketches, self.version.current
        self._change([*sketches[:at], sketch, *sketches[at + 1 :]], at)

    def _change(self, sketches: Sequence[Sketch], current: int) -> None:
        if not self.version.in_step:
            raise WorkbenchError(
                "The text of the hypotheses cannot be read, and this would replace it. Mend it, or undo."
            )
        if tuple(sketches) != self.version.sketches:
            text = "\n".join(str(sketch) for sketch in sketches if sketch.chains)
            self._record(Version(text, tuple(sketches), current), typing=False)

    def _record(self, version: Version, typing: bool) -> None:
        if not (typing and self._typing):
            self.past.append(self.version)
        self.future, self._typing = [], typing
        self._adopt(version)

    def _adopt(self, version: Version) -> None:
        self.hypotheses, self.problem = [], ""
        try:
            if version.text.strip():
                self.hypotheses = parse_hypotheses(version.text, self.nodes, self.groups)
        except WorkbenchError as error:
            self.problem = str(error)
        if not version.in_step and not self.problem:
            sketches = tuple(Sketch(one.name, one.chains) for one in self.hypotheses) or Version().sketches
            version = Version(version.text, sketches, min(version.current, len(sketches) - 1))
        self.version = version


def _free_name(names: Iterable[str], sketches: Sequence[Sketch]) -> str:
    taken = {sketch.name for sketch in sketches}
    return next(name for name in names if name not in taken)
