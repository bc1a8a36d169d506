import numpy as np
import pytest

import workbench as wb
from tests.support import complete, noise


@pytest.fixture(scope="module")
def network():
    return wb.explore(complete("bfi"))


def groups(communities):
    return set(map(frozenset, communities.values()))


def test_the_big_five_are_found_whatever_the_order_and_the_keying(network):
    frame = complete("bfi")
    other = wb.explore(wb.Sample(frame.sample(frac=1, axis=1, random_state=0), reverse=["A1", "E*"]))
    for found in (network, other):
        assert groups(wb.detect_communities(found)) == groups(wb.datasets.bfi().communities)


def test_modularity_is_newmans(network):
    ds = wb.detect_communities(network).ds
    weights, same = np.abs(network.ds["weight"].values), ds["community"].values[:, None] == ds["community"].values
    expected = (weights - np.outer(weights.sum(0), weights.sum(0)) / weights.sum())[same].sum() / weights.sum()
    assert float(ds["modularity"]) == pytest.approx(expected)


def test_a_higher_resolution_gives_more_communities(network):
    assert len(wb.detect_communities(network, resolution=4)) > 5


def test_they_are_marked_as_detected_wherever_they_are_used(network, tmp_path):
    detected = wb.detect_communities(network, seed=3)
    detected.save(tmp_path / "communities.nc")
    loaded = wb.load(tmp_path / "communities.nc")
    assert loaded == detected == wb.detect_communities(network, seed=3)
    sample = wb.Sample(complete("bfi"), communities=loaded)
    assert sample.communities == dict(detected)
    for holder in (sample, wb.bridges(wb.explore(sample)), wb.bridges(network, detected)):
        assert any("detected in the data" in note and "seed 3" in note for note in holder.notes)


def test_in_an_empty_network_each_node_is_alone():
    detected = wb.detect_communities(wb.explore(noise(200, 4, 0), wb.NHST(alpha=1e-9)))
    assert detected.to_frame()["community"].is_unique
    assert "community of its own" in repr(detected)
    assert detected.plot()._repr_png_()
