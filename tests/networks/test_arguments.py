import pytest

import workbench as wb
from tests.support import answers


@pytest.fixture(scope="module")
def network():
    return wb.explore(wb.Sample(answers(200, 4), communities={"a": ["x1", "x2"], "b": ["x3", "x4"]}))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda network: wb.bridges(network).to_frame(adjust="no"), "adjust must be True or False"),
        (lambda network: wb.bridges(network).plot(None), "Unknown index"),
        (lambda network: wb.bridges(network, {}), "Bridges join communities"),
        (lambda network: wb.stability(network, 2).differences(among=3), "Unknown node"),
        (lambda network: wb.confirm(network.sample, "x1--x2 > 0").bf("H1", "null", "no"), "True or False"),
        (lambda network: wb.confirm(network.sample, "x1--x2 > 0").bf(["H1"], "null"), "Unknown hypothesis"),
        (lambda network: wb.experiments.edge_recovery(network, n=10**12), "n, a number of rows"),
        (lambda network: wb.experiments.polynomial(trials=10**12), "trials must be"),
    ],
)
def test_an_unusable_argument_is_refused_by_name(network, call, message):
    with pytest.raises(wb.WorkbenchError, match=message):
        call(network)
