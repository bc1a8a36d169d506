import numpy as np
import pandas as pd
import pytest

import workbench as wb
from tests.support import complete, noise, reference, reference_sample

SIZES = [(name, size) for name in ("bfi", "iri", "tas") for size in ("full", "first150", "first400")]


@pytest.mark.parametrize(("name", "size"), [*SIZES, ("ptsd_cor4", "full")])
def test_glasso_matches_qgraph(name, size):
    expected = reference("glasso")["datasets"][name][size]
    ds = wb.explore(reference_sample(expected["data"]), wb.Glasso()).ds
    np.testing.assert_allclose(ds.weight, expected["pcor"], atol=1e-3)
    converged = expected["converged"]
    assert ds.attrs["penalty_index"] + 1 == converged["index_1based"]
    assert ds.attrs["penalty"] == pytest.approx(converged["lambda"], rel=1e-8)
    assert ds.attrs["ebic"] == pytest.approx(min(converged["ebic"]), rel=1e-8)
    assert ds.present.sum() == 2 * converged["n_edges"]
    np.testing.assert_allclose(ds.precision, converged["precision"], atol=1e-7)


@pytest.mark.parametrize("size", ["full", "first100"])
@pytest.mark.parametrize("name", ["bfi", "iri", "tas"])
def test_ridge_matches_ggmridge(name, size):
    expected = reference("ridge")["datasets"][name][size]
    ds = wb.explore(reference_sample(expected["data"]), wb.Ridge()).ds
    assert ds.attrs["shrinkage"] == pytest.approx(expected["lambda_shrinkage"], abs=1e-8)
    np.testing.assert_allclose(ds.weight, expected["pcor"], atol=1e-6)


@pytest.mark.parametrize("method", [wb.Glasso(), wb.Glasso(0), wb.Ridge()], ids=repr)
def test_fewer_rows_than_items_give_a_network_without_inference(method):
    network = wb.explore(complete("bfi").head(15), method)
    assert np.linalg.eigvalsh(network.ds.precision).min() > 0
    assert not {"p_value", "lower", "upper"} & set(network.ds)
    assert "no p-values or intervals" in " ".join(repr(network).split())
    assert network.predictability().ds.lower.max() < 0.2


@pytest.mark.parametrize("method", [wb.Glasso(), wb.Ridge(), wb.NHST(), wb.Bayes()], ids=repr)
def test_an_empty_graph_is_an_ordinary_result(method):
    frame = pd.DataFrame(np.tile([[1, 1, 1], [1, 3, 3], [3, 1, 3], [3, 3, 1]], (10, 1)), columns=list("abc"))
    network = wb.explore(frame, method)
    assert not network.ds.present.any()
    np.testing.assert_allclose(network.predict(frame), 2)
    np.testing.assert_allclose(network.predictability().ds.r2, 0, atol=1e-12)
    assert repr(network)


def test_a_larger_gamma_keeps_fewer_edges():
    rows = complete("bfi").head(300)
    edges = [int(wb.explore(rows, wb.Glasso(gamma)).ds.present.sum()) for gamma in (0, 0.5, 2)]
    assert edges[0] > edges[1] > edges[2]
    assert not wb.explore(noise(200, 10, 0), wb.Glasso()).ds.present.any()


@pytest.mark.parametrize("gamma", [-1, "0.5", np.nan])
def test_a_bad_gamma_is_refused(gamma):
    with pytest.raises(wb.WorkbenchError, match="gamma"):
        wb.Glasso(gamma)
