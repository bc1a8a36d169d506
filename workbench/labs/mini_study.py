"""Lab 4: a preregistered mini-study."""

from typing import Any, ClassVar

import pandas as pd

from workbench.hypotheses.planning import plan
from workbench.labs.answers import Wrong, as_hypothesis, as_number, expect_choice, expect_name, expect_number
from workbench.labs.lab import Lab, exercise
from workbench.networks.centrality import bridges
from workbench.networks.network import explore
from workbench.samples import datasets
from workbench.samples.sample import Sample
from workbench.samples.splitting import split
from workbench.study.registration import Registration
from workbench.study.study import Study

_SHARE = 0.25
_TWO_DECIMALS = 0.011


class MiniStudy(Lab):
    """``study`` splits the BFI with the student's seed: 700 rows to explore, and 2,100 sealed."""

    number, title = 4, "A preregistered mini-study"
    pooled: ClassVar = {2: "In the exploration", 7: "In the confirmation"}
    quantity = "Size of the chosen bridge"

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        sample = datasets.bfi()
        self.study = Study(sample, _SHARE, seed)
        # The checks have their own network, so they add nothing to the study's log.
        self._network = explore(split(sample, _SHARE, seed)[0])
        self._top = bridges(self._network).to_frame()["node"][0]

    @property
    def _edges(self) -> pd.Series:
        """The sizes of the top node's edges, to other communities and to its own."""
        return self._network.ds["weight"].loc[self._top].to_series().abs()

    @property
    def _bridges(self) -> pd.Series:
        community = self._network.ds["community"].to_series()
        return self._edges[(community != community[self._top]) & (self._edges > 0)]

    def _opened(self) -> Sample:
        self._earlier(5)
        if not isinstance(self.study.confirmation, Sample):
            raise Wrong("The confirmation rows are still sealed. Run study.confirm().")
        return self.study.confirmation

    @exercise(
        hint="It is at the top of the ranking by bridge strength, under the default method.",
        lesson="Your neighbour, with another split, may well have another. One ranking is not a finding.",
    )
    def top_bridge(self, answer: Any) -> None:
        expect_name(answer, [self._top], self._network.nodes)

    @exercise(
        hint="Among your node's edges to items of another letter, take the largest, without its sign.",
        lesson="You picked this edge for being large, so it is more likely to be too large than too small.",
    )
    def strongest_bridge(self, answer: Any) -> None:
        right = self._bridges.max()
        slips = {"Leave out the sign.": -right, "That edge stays within one trait.": self._edges.max()}
        expect_number(answer, right, _TWO_DECIMALS, slips)

    @exercise(
        hint='For example "X--a > X--b > 0", or with a negative edge "X--a > 0 & X--b < 0".',
        lesson="The null and the complement will join it as rivals.",
    )
    def hypothesis(self, answer: Any) -> None:
        edges = as_hypothesis(answer, self._network.nodes).edges
        for edge in edges:
            if self._top not in edge or not set(edge) & set(self._bridges.index):
                raise Wrong(f"{edge} is not one of the bridges that your top node has in the exploration.")
        if len(edges) < 2:
            raise Wrong("Take a risk: make a claim about two bridges or more.")

    @exercise(
        hint="Take the column decisive, at n = 2,100, as a share between 0 and 1.",
        lesson="This is the Bayesian counterpart of power, and it is known before the seal is opened.",
    )
    def planned_chance(self, answer: Any) -> None:
        hypothesis, answer = self._earlier(3), as_number(answer)  # before the slow part
        right = plan(self._network, hypothesis, 2_100, progress=False).ds["decisive"].item()
        expect_number(answer, right, 0.03, {"Give it as a share, such as 0.8.": round(100 * right)})

    @exercise(
        hint="study.register takes your hypothesis. After registering by mouse, the answer is study.registration.",
        lesson="The hypothesis and the prior are now fixed, with the time.",
    )
    def registered(self, answer: Any) -> None:
        if not isinstance(answer, Registration) or answer != self.study.registration:
            raise Wrong("The answer is this study's latest registration.")
        if answer.post_hoc:
            raise Wrong("This was registered after a look, so it is post hoc. To try again, restart with a new seed.")
        if as_hypothesis(self._earlier(3), self._network.nodes) not in answer.parsed:
            raise Wrong("That is not the hypothesis of exercise 3. Register that one, or check this one there.")

    @exercise(
        hint='result.bf("H1", "complement"), or the row of your hypothesis in the last table.',
        lesson="Whichever way it went, this is the number to report.",
    )
    def bayes_factor(self, answer: Any) -> None:
        self._opened()
        result = self.study.latest.confirmation
        if result is None:
            raise Wrong("The latest registration has not been tested. Run study.confirm().")
        name, rival = result.names[0], result.names[-1]
        slips = {
            "That is against the null, and not the complement.": result.bf(name, "null"),
            "That is the complement against your hypothesis. Turn it round.": result.bf(rival, name),
        }
        expect_number(answer, result.bf(name, rival), 0.06, slips, ratio=True)

    @exercise(
        hint="Fit wb.explore(study.confirmation), and read ds.partial for the edge of exercise 2.",
        lesson="In most splits it has shrunk. That is the winner's curse.",
    )
    def bridge_again(self, answer: Any) -> None:
        right = abs(explore(self._opened()).ds["partial"].loc[self._top, self._bridges.idxmax()].item())
        slips = {"Leave out the sign.": -right, "That is its size in the exploration.": self._bridges.max()}
        expect_number(answer, right, _TWO_DECIMALS, slips)

    @exercise(
        hint="Think of lab 3. Which rows gave you the new idea?",
        lesson="An idea that comes after the look is welcome, under its true name.",
    )
    def meaning(self, answer: Any) -> None:
        expect_choice(
            answer,
            "c",
            a="The rows that suggested the new hypothesis cannot also confirm it.",
            b="The new split deals out rows that you have seen already.",
        )
