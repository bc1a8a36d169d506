"""Lab 3: exploring and confirming on the same rows."""

from typing import Any, ClassVar

import pandas as pd

from workbench.hypotheses.confirmation import confirm
from workbench.hypotheses.terms import Edge
from workbench.labs.answers import Wrong, as_hypothesis, expect_choice, expect_number
from workbench.labs.lab import Lab, exercise
from workbench.networks.network import explore
from workbench.networks.nhst import NHST

_ITEMS = "sleep appetite energy guilt worry focus anger hope shame pain".split()  # noqa: SIM905
_ITEMS += "panic tears doubt envy stress calm trust drive regret joy".split()  # noqa: SIM905
_PEOPLE = 200


class DoubleDipping(Lab):
    """``data`` and ``fresh`` are each 200 rows of independent random numbers, under the names of 20 items."""

    number, title = 3, "Exploring and confirming on the same rows"
    pooled: ClassVar = {3: "On the rows that suggested it", 4: "On fresh rows"}
    quantity, landmark, logarithmic = "Bayes factor against the null", (3, "usual bar for evidence"), True

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        rows = self._noise(2 * _PEOPLE, _ITEMS)
        self.data, self.fresh = rows[:_PEOPLE], rows[_PEOPLE:]

    @exercise(
        hint="The report counts the edges that are significant.",
        lesson="Each of them has p < .05.",
    )
    def significant(self, answer: Any) -> None:
        found = int(explore(self.data, NHST(0.05)).ds["present"].sum()) // 2
        slips = {"That counts each edge twice.": 2 * found, "That is the number of pairs that were tested.": 190}
        expect_number(answer, found, 0, slips)

    @exercise(
        hint='Write "a--b > 0" for a positive edge and "c--d < 0" for a negative one, and join the three with &.',
        lesson="That is a precise claim, which data could refute.",
    )
    def hypothesis(self, answer: Any) -> None:
        stated = as_hypothesis(answer, _ITEMS)
        network = explore(self.data, NHST(0.05))
        # The drawn weights and the estimates rank the edges a little differently, and either is right.
        sizes = network.to_frame().set_index(["node", "other"])[["weight", "partial"]].abs()
        strong = sizes[(sizes > sizes.apply(lambda column: column.nlargest(3).min()) - 0.01).any(axis="columns")]
        partials = {edge: float(network.ds["partial"].loc[edge.node, edge.other]) for edge in stated.edges}
        if len(partials) != 3:
            raise Wrong(f"Name three edges, not {len(partials)}.")
        for edge in partials:
            if edge not in [Edge(*pair) for pair in strong.index]:
                raise Wrong(f"{edge} is not among the three strongest. A strong edge may be negative.")
        signs = " & ".join(f"{edge} {'>' if partial > 0 else '<'} 0" for edge, partial in partials.items())
        if stated != as_hypothesis(signs, _ITEMS):
            raise Wrong("Those are the edges. Give each the sign that it has in your data, and claim nothing more.")

    def _expect_factor(self, answer: Any, rows: pd.DataFrame, other_rows: pd.DataFrame) -> None:
        right, other = (confirm(each, self._earlier(2)) for each in (rows, other_rows))
        name = right.names[0]
        slips = {
            "That is the null against your hypothesis. Turn it round.": right.bf("null", name),
            "That is against the complement, and not the null.": right.bf(name, "complement"),
            "That comes from the other set of rows.": other.bf(name, "null"),
        }
        expect_number(answer, right.bf(name, "null"), 0.06, slips, ratio=True)

    @exercise(
        hint='same.bf("H1", "null") is in the row H1 and the column null of the last table.',
        lesson="Above 3 is usually called evidence, and above 100 extreme evidence.",
    )
    def on_the_same_rows(self, answer: Any) -> None:
        self._expect_factor(answer, self.data, self.fresh)

    @exercise(
        hint="Keep the hypothesis as it is, and give wb.confirm the fresh rows.",
        lesson="Below 1, the data favour the null. Compare this with exercise 3.",
    )
    def on_fresh_rows(self, answer: Any) -> None:
        self._expect_factor(answer, self.fresh, self.data)

    @exercise(
        hint="20 items make 20 × 19 / 2 pairs, and each test errs 5% of the time.",
        lesson="Compare this with the number that you found in exercise 1.",
    )
    def false_edges(self, answer: Any) -> None:
        slips = {"There is a test for each pair, not each item.": 1, "That counts each pair twice.": 19}
        expect_number(answer, 9.5, 0.5, slips)

    @exercise(
        hint="What did the fresh rows have that the first rows lacked?",
        lesson="Data can test a hypothesis only if they played no part in choosing it.",
    )
    def meaning(self, answer: Any) -> None:
        expect_choice(
            answer,
            "b",
            a="With more rows the chance edges get smaller, but so do their errors. The best three look as convincing.",
            c="The Bayes factor did its job on the fresh rows, and the p-values were fooled too.",
        )
