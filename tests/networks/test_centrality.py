import numpy as np
import pandas as pd
import pytest

import workbench as wb
from tests.support import noise, reference, reference_sample

HALVES = {"a": ["x1", "x2"], "b": ["x3", "x4", "x5"]}


@pytest.fixture(scope="module")
def ptsd():
    return wb.explore(wb.datasets.ptsd(4), wb.Bayes(alternative="greater"))


def test_from_rows_to_indices_matches_the_r_packages():
    entry = reference("centrality")["datasets"]["bfi"]
    communities = dict(zip(entry["data"]["columns"], entry["communities"], strict=True))
    network = wb.explore(reference_sample(entry["data"], communities=communities), wb.NHST(0.05))
    for index, values in wb.bridges(network).ds.items():
        name = "expected_influence_1" if index == "expected_influence" else index
        np.testing.assert_allclose(values, entry["signed"]["bridge"][name], rtol=0, atol=1e-5)
    for index, values in wb.centrality(network).ds.items():
        np.testing.assert_allclose(values, entry["signed"]["qgraph"][index], rtol=0, atol=1e-5)


def test_ptsd_bridges_are_the_corrected_ones_of_the_paper(ptsd):
    table = wb.bridges(ptsd).to_frame().set_index("node").loc[["D1", "B2", "B4"]]
    assert table["strength"].round(2).tolist() == [0.66, 0.52, 0.46]
    assert table["rank"].tolist() == [1, 2, 5]
    lenient = wb.explore(ptsd.sample, wb.Bayes(alternative="greater", threshold=2.5))
    assert round(float(wb.bridges(lenient).ds.strength.loc["B4"]), 2) == 0.53


@pytest.mark.parametrize(("name", "lifted"), [("ptsd_cor4", ["C5", "D4"]), ("anxdep_explore", [])])
def test_bayesian_bridge_strengths_match_bggm(name, lifted):
    entry = reference("bayes")["datasets"][name]
    expected = pd.Series(entry["bridge_strength_greater_sd025"])
    sample = reference_sample(entry["data"], communities={node: node[0] for node in expected.index})
    network = wb.explore(sample, wb.Bayes(alternative="greater"))
    if lifted:  # BGGM's one-sided test selects this edge, though its own draws give a Bayes factor of 2.8
        edge = tuple(map(sample.nodes.index, lifted))
        assert np.array(entry["prior_sd"]["0.25"]["log_BF_greater_with_two_sided_prior_sd"])[edge] < np.log(3)
        expected[lifted] -= network.ds.partial.values[edge]
    np.testing.assert_allclose(wb.bridges(network).ds.strength, expected, atol=0.002)


def test_adjusting_divides_by_the_nodes_in_other_communities(ptsd):
    bridges = wb.bridges(ptsd)
    plain, adjusted = (bridges.to_frame(adjust=adjust).set_index("node") for adjust in (False, True))
    assert (plain["strength"] / adjusted["strength"])[["B1", "C1", "D1"]].tolist() == pytest.approx([12, 9, 11])
    with pytest.raises(wb.WorkbenchError, match="Only bridge indices"):
        wb.centrality(ptsd).plot(adjust=True)


def test_an_empty_network_is_an_ordinary_result():
    network = wb.explore(wb.Sample(noise(200, 5, 0), communities=HALVES), wb.NHST(1e-9))
    for result in (wb.bridges(network), wb.centrality(network)):
        assert not result.ds.to_dataarray().any()
        assert (result.to_frame()["rank"] == 1).all()
        assert "every index is 0" in repr(result)


@pytest.mark.parametrize(("communities", "cause"), [(None, "has none"), ({"all": list(noise(1, 5, 0))}, "in 'all'")])
def test_bridges_need_two_communities(communities, cause):
    network = wb.explore(wb.Sample(noise(200, 5, 0), communities=communities), wb.Full())
    with pytest.raises(wb.WorkbenchError, match=cause):
        wb.bridges(network)
    assert wb.bridges(network, HALVES).ds.strength[0] == pytest.approx(np.abs(network.ds.weight.values[0, 2:]).sum())


def test_bad_arguments_are_refused(ptsd):
    with pytest.raises(wb.WorkbenchError, match="Did you mean 'strength'"):
        wb.bridges(ptsd).plot("strenght")
    with pytest.raises(wb.WorkbenchError, match="needs a network"):
        wb.centrality(ptsd.sample)


def test_saved_indices_come_back_whole(ptsd, tmp_path):
    for result in (wb.bridges(ptsd), wb.centrality(ptsd)):
        result.save(tmp_path / f"{result.kind}.nc")
        loaded = wb.load(tmp_path / f"{result.kind}.nc")
        assert loaded == result
        assert repr(loaded) == repr(result)
