import pandas as pd
import pytest

import workbench as wb
from tests.support import noise, shared
from workbench.hypotheses.rivals import Rivals


def test_the_papers_equations_come_from_its_exploration():
    frame = pd.read_csv(shared("data/anxdep_explore.csv"))
    sample = wb.Sample(frame, communities={item: item[0] for item in frame}, standard_errors="normal")
    proposals = wb.propose(wb.explore(sample, wb.Bayes(alternative="greater")), "D8", "D6")
    assert proposals["sets_ordered"]["order"] == "D8--A5 > D8--A7 > D6--A3 > D6--A6 > 0"
    separate = wb.parse_hypotheses(proposals["sets_separate"])[0]
    assert [separate] == wb.parse_hypotheses("(D8--A3, D8--A6, D6--A5, D6--A7) = 0")
    assert list(proposals["independent"].values()) == ["D8--D6 = 0", "D8--D6 > 0", "D8--D6 < 0"]


@pytest.mark.parametrize("method", [wb.Bayes(), wb.NHST()])
def test_proposals_are_valid_and_true_of_the_exploration_with_its_signs(method):
    network = wb.explore(wb.datasets.bfi(), method)
    for node, other in [("A5", "E4"), ("N4", "C5"), ("E2", "A1"), ("O4", "O5")]:
        for pattern, proposal in wb.propose(network, node, other).items():
            assert wb.parse_hypotheses(proposal.text) == wb.parse_hypotheses(proposal, network.nodes)
            rivals = Rivals(wb.parse_hypotheses(proposal))
            weights = [[network.ds.weight.loc[edge.node, edge.other].item() for edge in rivals.edges]]
            true = dict(zip(rivals.names, rivals.true_of(pd.DataFrame(weights).to_numpy(), 0)[0], strict=True))
            for name in true.keys() & {"replicate", "strongest", "order", "absent", "separate"}:
                assert true[name], (pattern, proposal.text)


def test_refusals():
    network = wb.explore(wb.datasets.bfi())
    with pytest.raises(wb.WorkbenchError, match="Did you mean"):
        wb.propose(network, "a5")
    with pytest.raises(wb.WorkbenchError, match="two different"):
        wb.propose(network, "A5", "A5")
    with pytest.raises(wb.WorkbenchError, match="no pattern 'independent'"):
        wb.propose(network)["independent"]
    empty = wb.Sample(noise(200, 3, 0), communities={"a": ["x1"], "b": ["x2", "x3"]})
    with pytest.raises(wb.WorkbenchError, match="nothing to propose"):
        wb.propose(wb.explore(empty, wb.NHST(alpha=0.001)))
