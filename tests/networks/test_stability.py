import numpy as np
import pandas as pd
import pytest

import workbench as wb
from tests.support import complete, noise
from workbench import jobs
from workbench.networks.refitting import refit
from workbench.stats.drawing import redraw_matrix
from workbench.stats.estimate import Estimate

HALVES = {"a": ["x1", "x2", "x3"], "b": ["x4", "x5", "x6"]}


def run(sample, method=None, resamples=100, **options):
    return wb.stability(wb.explore(sample, method or wb.Bayes()), resamples, progress=False, **options)


@pytest.fixture(scope="module")
def network():
    return wb.explore(wb.datasets.ptsd(4), wb.Bayes(alternative="greater"))


@pytest.fixture(scope="module")
def ptsd(network):
    return wb.stability(network, 400, progress=False)


def test_ptsd_has_one_safe_bridge_and_no_safe_second(ptsd):
    ranks = ptsd.ranks().set_index("node")
    assert ranks.loc["D1", "top"] > 0.9
    assert ranks.loc["B4", "best_rank"] <= 2 < 5 <= ranks.loc["B4", "worst_rank"]
    assert ranks[["first", "top"]].sum().tolist() == pytest.approx([1, 3])
    assert ptsd.difference("B2", "B4")["p_value"] > 0.05 > ptsd.difference("D1", "C3")["p_value"]
    assert 0.35 < ptsd.ds.inclusion.loc["B4", "D4"] < 0.65
    assert "not confidence intervals" in " ".join(repr(ptsd).split())


def test_resamples_have_the_indices_of_their_own_networks(network, ptsd):
    refitted = type(network)(network.ds.copy(deep=True))
    weights = np.zeros((16, 16))
    weights[np.triu_indices(16, 1)] = ptsd.ds.edge_draws[137]
    refitted.ds["weight"][:] = weights + weights.T
    expected = np.vstack([wb.bridges(refitted).ds.to_dataarray(), wb.centrality(refitted).ds.to_dataarray()])
    np.testing.assert_allclose(ptsd.ds.node_draws[137], expected, atol=1e-5)


@pytest.mark.parametrize("kind", ["rows", "matrix"])
def test_unselected_edges_vary_by_their_standard_errors(kind):
    rows = complete("phq9").head(1500)
    sample = wb.Sample(rows) if kind == "rows" else wb.Sample.from_matrix(rows.corr(), len(rows))
    spread, tests = run(sample, wb.Full(), 600, subsamples=0).to_frame(), wb.explore(sample, wb.NHST()).to_frame()
    ratio = (spread["upper"] - spread["lower"]) / (tests["upper"] - tests["lower"])
    assert ratio.mean() == pytest.approx(1, abs=0.04)


@pytest.mark.parametrize("keep", [None, 0.4, 0.99])
@pytest.mark.parametrize("kind", ["rows", "matrix"])
def test_a_batch_gives_the_networks_of_single_fits(kind, keep):
    sample, method = wb.datasets.phq9() if kind == "rows" else wb.datasets.ptsd(1), wb.Bayes(alternative="greater")
    rng = np.random.default_rng(0)
    if kind == "rows":
        sample = sample.replace(missing="drop")
        estimates = [sample.resample(rng, keep) for _ in range(3)]
    else:
        squares, n = redraw_matrix(sample.estimate.correlation, sample.n, keep, rng, 3)
        estimates = [Estimate.from_covariance(matrix, n) for matrix in squares]
    weights, failures = refit(method, sample, keep, 3, np.random.default_rng(0))
    np.testing.assert_allclose(weights, [method.fit(estimate).weight for estimate in estimates], atol=1e-12)
    assert not failures


def test_copies_of_a_row_in_one_cluster_add_no_stability():
    rows = noise(150, 4, 0)
    copied = wb.Sample(pd.concat([rows.assign(person=rows.index)] * 4, ignore_index=True), cluster="person")
    single, clustered = (run(sample, wb.Full(), subsamples=2).ds for sample in (rows, copied))
    assert clustered.attrs["resampled"] == "clusters"
    assert float(clustered.edge_draws.std("resample").mean()) == pytest.approx(
        float(single.edge_draws.std("resample").mean()), rel=0.1
    )


@pytest.mark.parametrize("n", [200, 1000])
def test_replication_matches_new_samples_where_inclusion_does_not(n):
    population, rng = complete("mood").iloc[:, :12], np.random.default_rng(0)

    def draw():
        return wb.explore(population.sample(n, replace=True, random_state=rng))

    new = np.array([np.sign(draw().ds.weight) for _ in range(100)])
    errors = []
    for _ in range(12_000 // n):
        network = draw()
        ds, chosen = wb.stability(network, 40, subsamples=0, progress=False).ds, network.ds.present.values
        truth = (new == np.sign(ds.weight.values))[:, chosen].mean()
        errors.append([float(ds.replication) - truth, ds.inclusion.values[chosen].mean() - truth])
    ours, naive = np.mean(errors, axis=0)
    assert abs(ours) < 0.05 + 2 * np.std(errors, axis=0)[0] / np.sqrt(len(errors)) < naive


def test_edges_of_pure_noise_are_not_expected_again():
    ds = run(noise(300, 20, 0), wb.NHST(), subsamples=0).ds
    assert ds.replication < 0.2 < 0.5 < ds.inclusion.values[ds.weight != 0].mean()


def test_difference_tests_hold_their_error_rate_where_all_are_equal():
    rng, rejected = np.random.default_rng(0), []
    for _ in range(20):
        rows = pd.DataFrame(rng.standard_normal((300, 6)) + rng.standard_normal((300, 1))).add_prefix("x")
        result = run(rows, subsamples=0, resamples=199)
        edges = [f"x{a}--x{b}" for a in range(6) for b in range(a)]
        tables = result.differences("strength"), result.differences("edge", edges)
        rejected.append([(table["p_value"] < 0.05).mean() for table in tables])
    assert (np.mean(rejected, axis=0) < 0.065).all()


def test_empty_resamples_are_counted_and_favour_no_column():
    result = run(wb.Sample(noise(200, 6, 0), communities=HALVES), wb.NHST(1e-12), 20)
    assert (result.ds.attrs["empty"], result.ds.attrs["subsamples_empty"]) == (20, 10)
    np.testing.assert_allclose(result.ds.rank_share, 1 / 6)
    assert result.ds.cs.isnull().all()
    assert result.ds.replication.isnull()
    assert "20 resamples had no edges" in repr(result)


def test_unfittable_resamples_are_counted():
    rows = noise(60, 4, 0).assign(rare=[1] + [0] * 59)
    result = run(rows, wb.Full(), 200)
    failed = result.ds.attrs["failed"]
    assert failed / 200 == pytest.approx((59 / 60) ** 60, abs=0.1)
    assert result.ds.sizes["resample"] == 200 - failed
    assert any(note.startswith(f"{failed} resamples could not be fitted") for note in result.notes)
    assert result.ds.cs.max() < 0.25


@pytest.mark.parametrize(
    "options", [{}, {"correlation": "spearman"}, {"correlation": "polychoric"}, {"covariates": ["age", "gender"]}]
)
def test_every_kind_of_sample_is_resampled_as_it_was_fitted(options):
    sample = wb.datasets.bfi().replace(items=["A2", "A3", "A5", "E3", "E4"], **options)
    ds = run(sample, wb.Full(), 30, subsamples=1).ds
    np.testing.assert_allclose(ds.edge_draws.mean("resample"), ds.weight.values[np.triu_indices(5, 1)], atol=0.015)


@pytest.mark.parametrize("method", [wb.Glasso(0), wb.Ridge()])
def test_penalised_methods_run_with_fewer_rows_than_items(method):
    ds = run(noise(18, 20, 0) + 2 * noise(18, 1, 1).to_numpy(), method, 4, subsamples=0).ds
    assert ds.sizes["resample"] + ds.attrs["failed"] == 4
    assert 0 < ds.replication < 1 or not ds.weight.any()


def test_numbers_depend_on_the_seed_alone(network):
    one = wb.stability(network, 150, seed=3, subsamples=2, progress=False)
    assert one == wb.stability(network, 150, seed=3, subsamples=2, n_jobs=2, progress=False)
    assert not one.ds.edge_draws.equals(wb.stability(network, 150, subsamples=0, progress=False).ds.edge_draws)
    assert one.ds.edge_draws.equals(wb.stability(network, 150, seed=3, subsamples=0, progress=False).ds.edge_draws)


def test_a_run_reports_progress(network):
    seen = []
    with jobs.watched(lambda done, total: seen.append(done / total)):
        wb.stability(network, 20)
    assert len(seen) > 5
    assert seen[-1] == 1


def test_a_saved_run_answers_every_question(network, ptsd, tmp_path):
    ptsd.save(tmp_path / "run.nc")
    loaded = wb.load(tmp_path / "run.nc")
    assert loaded == ptsd
    assert loaded.ranks("closeness").equals(ptsd.ranks("closeness"))
    assert loaded.difference("B3--B1", "B1--B2")["lower"] > 0
    bare = type(network)(network.ds)
    with pytest.raises(wb.WorkbenchError, match="sample="):
        wb.stability(bare)
    assert wb.stability(bare, 5, sample=network.sample) == wb.stability(network, 5)


def test_bad_arguments_are_refused(network, ptsd):
    other = wb.bridges(wb.explore(network.sample))
    regrouped = wb.bridges(network, {node: node[-1] for node in network.nodes})
    for call, message in [
        (lambda: wb.stability(network, 0), "resamples"),
        (lambda: wb.stability(network, 10**9), "resamples"),
        (lambda: wb.stability(network.sample), "needs a network"),
        (lambda: ptsd.ranks("bridge_strenght"), "Did you mean 'bridge_strength'"),
        (lambda: ptsd.difference("B1", "Z9"), "Unknown node 'Z9'"),
        (lambda: ptsd.difference("B1--B2", "B1--Z9"), "Unknown edge"),
        (lambda: other.plot(stability=ptsd), "another sample or method"),
        (lambda: regrouped.plot(stability=ptsd), "other communities"),
        (lambda: run(noise(50, 3, 0), resamples=2).ranks("bridge_strength"), "no bridge indices"),
    ]:
        with pytest.raises(wb.WorkbenchError, match=message):
            call()
