import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from threadpoolctl import threadpool_limits

from regulome.analytics.errors import InputError
from regulome.analytics.expression import prepare_expression
from regulome.analytics.inference import blocks, boosting, stable
from regulome.analytics.inference.blocks import Regression
from regulome.analytics.inference.resampling import Design
from regulome.analytics.inference.stable import infer_stable
from regulome.analytics.inference.threshold import publication_threshold
from regulome.analytics.simulation import simulate_study


@pytest.fixture(autouse=True)
def one_blas_thread():
    with threadpool_limits(1):
        yield


@pytest.fixture
def few_splits(monkeypatch):
    monkeypatch.setattr(stable, "SPLITS", 16)


def regression(x, y):
    """TFs t0, t1, ... and other genes g0, g1, ...; all are targets."""
    tfs = [f"t{j}" for j in range(x.shape[1])]
    genes = [f"g{j}" for j in range(y.shape[1])]
    return Regression.of(pd.DataFrame(np.hstack([x, y]).T, index=tfs + genes), tfs)


def planted(samples=60, tfs=8, genes=24, noise=0.3, seed=0):
    """Gene g follows TF g % tfs, with weight 1 if g is even and -1 if it is odd."""
    random = np.random.default_rng(seed)
    x = random.normal(size=(samples, tfs))
    y = x[:, np.arange(genes) % tfs] * (-1) ** np.arange(genes)
    return x, y + random.normal(0, noise, y.shape)


def planted_edges(tfs=8, genes=24):
    return {(f"t{g % tfs}", f"g{g}", (-1) ** g) for g in range(genes)}


def signed_edges(network):
    return set(network.edges[["source", "target", "sign"]].itertuples(index=False, name=None))


def assert_well_formed(network, problem):
    edges = network.edges
    assert network.properties == ["sign", "weight", "score", "stability"]
    assert network.sources.equals(problem.tfs)
    assert network.targets.equals(problem.genes)
    assert np.isfinite(edges[network.properties].to_numpy(dtype=float)).all()
    assert (edges["source"].astype(str) != edges["target"].astype(str)).all()
    assert (edges["sign"] * edges["weight"] >= 0).all()
    assert (edges["score"] > 0).all()
    assert edges["stability"].between(stable.MIN_STABILITY, 1).all()
    assert network.fit.index.equals(problem.genes)
    assert np.isfinite(network.fit).all()


def test_a_simulated_study_is_recovered():
    study = simulate_study()
    problem = Regression.of(prepare_expression(study.counts).matrix, study.tfs)
    network = infer_stable(problem)
    assert_well_formed(network, problem)
    found = network.edges.merge(study.planted, on=["source", "target"], suffixes=("", "_true"))
    assert len(found) >= 0.99 * len(study.planted)
    assert len(found) >= 0.88 * len(network.edges)
    assert (found["sign"] == found["sign_true"]).all()
    assert (found["weight"] / found["weight_true"]).median() == pytest.approx(0.9, abs=0.1)
    assert found["stability"].median() == 1
    assert (found["score"] >= network.edges["score"].nlargest(len(found)).min()).mean() > 0.95
    regulated = network.fit.index.isin(study.planted["target"])
    assert network.fit[regulated].median() > 0.8
    assert network.fit[~regulated].median() < 0.1


@pytest.mark.parametrize("seed", range(6))
def test_the_composition_of_a_library_is_not_regulation(seed):
    study = simulate_study(seed=seed)
    network = infer_stable(Regression.of(prepare_expression(study.counts).matrix, study.tfs))
    found = len(network.edges.merge(study.planted, on=["source", "target"]))
    assert found >= 0.99 * len(study.planted)
    assert found >= 0.85 * len(network.edges)


@pytest.mark.usefixtures("few_splits")
class TestOffsets:
    def test_shifting_whole_samples_changes_nothing(self):
        x, y = planted(tfs=40, genes=240)
        shifts = np.random.default_rng(1).normal(0, 2, (len(x), 1))
        shifted = infer_stable(regression(x + shifts, y + shifts))
        np.testing.assert_allclose(shifted.fit, infer_stable(regression(x, y)).fit, atol=1e-3)
        assert signed_edges(shifted) >= planted_edges(40, 240)

    def test_a_small_panel_may_follow_one_tf(self):
        x, y = planted(tfs=1, genes=200)
        network = infer_stable(regression(x, y[:, ::2]))
        assert signed_edges(network) == {("t0", f"g{g}", 1) for g in range(100)}

    @pytest.mark.parametrize("floor", [0, -1])
    def test_undetected_and_constant_genes_neither_count_nor_move(self, floor):
        random, batches = np.random.default_rng(0), np.arange(40) // 20
        shifts = random.normal(size=(40, 1))
        silent = np.full((40, 400), float(floor))
        silent[0, :300], silent[:, -1] = 3, 5 + batches
        y = np.hstack([silent, 9 + shifts + random.normal(0, 0.1, (40, 300))])
        design = Design.of(y, batches)
        normalised = design.normalise(y)
        assert np.array_equal(normalised[1:, :400], silent[1:])
        assert design.standardise(normalised[:, 400:])[1].max() < 0.15


@pytest.mark.usefixtures("few_splits")
class TestNoRegulation:
    @pytest.mark.parametrize("batch_size", [None, 5])
    @pytest.mark.parametrize("samples", [15, 40, 150])
    def test_independent_skewed_genes(self, samples, batch_size):
        values = np.random.default_rng(samples).lognormal(size=(samples, 300))
        batches = batch_size and np.arange(samples) // batch_size
        network = infer_stable(regression(values[:, :60], values[:, 60:]), batches=batches)
        assert len(network.edges) <= 3
        assert network.fit.median() < 0.05

    def test_ten_samples(self):
        values = np.random.default_rng(0).normal(size=(10, 500))
        assert len(infer_stable(regression(values[:, :100], values[:, 100:])).edges) <= 3

    def test_replicates_are_not_taken_for_evidence(self):
        random = np.random.default_rng(0)
        values = random.normal(size=(12, 300)).repeat(4, axis=0) + random.normal(0, 0.2, (48, 300))
        network = infer_stable(regression(values[:, :60], values[:, 60:]))
        assert len(network.edges) <= 3
        assert network.fit.median() < 0.05

    def test_an_empty_network_keeps_its_shape(self):
        x, _ = planted(tfs=1)
        problem = regression(x, np.ones((len(x), 2)))
        network = infer_stable(problem)
        assert_well_formed(network, problem)
        assert network.edges.empty
        assert (network.fit == 0).all()


@pytest.mark.usefixtures("few_splits")
class TestBatches:
    @pytest.mark.parametrize("count", [3, 12])
    def test_batch_effects_change_nothing(self, count):
        x, y = planted()
        batches = np.arange(len(x)) % count
        shifts = np.random.default_rng(1).normal(0, 5, (count, 1))[batches]
        clean = infer_stable(regression(x, y), batches=batches)
        shifted = infer_stable(regression(x + shifts, y + shifts), batches=batches)
        assert signed_edges(shifted) == signed_edges(clean) >= planted_edges()
        np.testing.assert_allclose(shifted.fit, clean.fit, atol=1e-3)
        ignored = infer_stable(regression(x + shifts, y + shifts))
        assert not signed_edges(ignored) >= planted_edges()

    def test_a_relation_in_one_batch_is_neither_stable_nor_predictive(self):
        x, y = planted(samples=120)
        batches = np.arange(120) // 10
        x[batches == 0, 0] *= 10
        y[:, 1] = np.where(batches == 0, x[:, 0], np.random.default_rng(1).normal(0, 0.1, 120))
        network = infer_stable(regression(x, y), batches=batches)
        edge = network.edges.set_index(["source", "target"]).loc["t0", "g1"]
        assert edge["stability"] == pytest.approx(0.5, abs=0.1)
        assert network.fit["g1"] < 0.1

    def test_singletons_are_left_out_and_codes_are_only_labels(self):
        x, y = planted()
        batches = np.r_[np.full(55, -7), 10:15]
        alone = infer_stable(regression(x[:55], y[:55]))
        pd.testing.assert_frame_equal(
            infer_stable(regression(x, y), batches=batches).edges, alone.edges
        )

    @pytest.mark.parametrize("batches", [np.arange(16), np.arange(16) // 2])
    def test_too_little_left_by_centring(self, batches):
        with pytest.raises(InputError, match="Merge batches"):
            infer_stable(regression(*planted(samples=16)), batches=batches)

    def test_tfs_that_only_follow_the_batch(self):
        x, y = planted()
        batches = np.arange(len(x)) % 3
        with pytest.raises(InputError, match="No TF varies within a batch"):
            infer_stable(regression(x[batches], y), batches=batches)

    def test_a_code_is_needed_for_each_sample(self):
        with pytest.raises(ValueError, match="60 samples need as many"):
            infer_stable(regression(*planted()), batches=np.zeros(59, int))


@pytest.mark.usefixtures("few_splits")
class TestAwkwardData:
    @pytest.mark.parametrize("samples", [10, 11, 60])
    @pytest.mark.parametrize("tfs", [1, 2, 5])
    def test_few_samples_and_tfs(self, samples, tfs):
        problem = regression(*planted(samples, tfs, noise=0.1))
        network = infer_stable(problem)
        assert_well_formed(network, problem)
        assert len(signed_edges(network) & planted_edges(tfs)) >= 22

    def test_few_samples_get_few_edges_however_well_they_fit(self):
        random = np.random.default_rng(0)
        factor = random.normal(size=(12, 1)) * (-1) ** np.arange(300)
        values = factor + random.normal(0, 0.4, (12, 300))
        network = infer_stable(regression(values[:, :100], values[:, 100:]))
        assert 0 < len(network.edges) <= 300 * 12 / np.log(100)

    def test_one_tf_and_one_gene_without_noise(self):
        network = infer_stable(regression(*planted(tfs=1, genes=1, noise=0)))
        assert network.edges["weight"].tolist() == pytest.approx([1], abs=0.02)
        assert network.fit["g0"] > 0.99

    def test_duplicated_tfs_share_their_targets(self):
        x, y = planted()
        problem = regression(np.hstack([x, x[:, :1]]), y)
        network = infer_stable(problem)
        assert_well_formed(network, problem)
        weights = network.edges.set_index(["target", "source"])["weight"]["g0"][["t0", "t8"]]
        assert weights.min() > 0.2
        assert weights.sum() == pytest.approx(1, abs=0.2)

    def test_columns_that_are_constant_in_some_or_all_halves(self):
        x, y = planted()
        spike = np.eye(len(x), 1)
        odd = np.hstack([spike, spike + 1e-7 * x[:, :1], np.full_like(spike, 0.1)])
        problem = regression(np.hstack([x, odd]), np.hstack([y, odd]))
        network = infer_stable(problem)
        assert_well_formed(network, problem)
        assert signed_edges(network) >= planted_edges()
        assert network.fit.min() > -1
        assert not {"t10", "g26"} & {*network.edges["source"], *network.edges["target"]}

    @pytest.mark.parametrize("scale", [2.0**-100, 2.0**100])
    def test_the_unit_of_the_matrix_is_irrelevant(self, scale):
        x, y = planted()
        scaled = infer_stable(regression(x * scale, y * scale))
        pd.testing.assert_frame_equal(scaled.edges, infer_stable(regression(x, y)).edges)

    def test_weights_are_in_each_genes_own_unit(self):
        x, y = planted()
        x[:, 0] /= 1000
        y[:, 1] *= 1000
        weights = infer_stable(regression(x, y)).edges.set_index(["source", "target"])["weight"]
        assert weights["t0", "g0"] == pytest.approx(1000, rel=0.3)
        assert weights["t1", "g1"] == pytest.approx(-1000, rel=0.3)


@pytest.mark.usefixtures("few_splits")
class TestRepeatability:
    def test_threads_and_checkpoints_change_nothing(self, monkeypatch):
        monkeypatch.setattr(blocks, "BLOCK_GENES", 20)
        problem, batches = regression(*planted()), np.arange(60) // 3

        def backwards_through_disk(work, tasks):
            with ThreadPoolExecutor(3) as pool:
                results = list(pool.map(work, tasks[::-1]))[::-1]
            assert all(isinstance(part, np.ndarray) for result in results for part in result)
            return pickle.loads(pickle.dumps(results))

        plain = infer_stable(problem, batches=batches, seed=3)
        threaded = infer_stable(problem, batches=batches, seed=3, map=backwards_through_disk)
        assert plain.edges.equals(threaded.edges)
        assert plain.fit.equals(threaded.fit)
        assert not plain.edges.equals(infer_stable(problem, batches=batches, seed=4).edges)

    def test_a_genes_fit_does_not_depend_on_its_block(self, monkeypatch):
        problem = regression(*planted())
        whole = infer_stable(problem)
        monkeypatch.setattr(blocks, "BLOCK_GENES", 20)
        np.testing.assert_allclose(infer_stable(problem).fit, whole.fit, atol=2e-4)


class TestDesign:
    def test_replicates_are_found_and_never_split(self):
        random = np.random.default_rng(0)
        y = random.normal(size=(12, 200)).repeat(3, axis=0) + random.normal(0, 0.2, (36, 200))
        design = Design.of(y, None)
        assert design.groups == 12
        half = design.half(random).reshape(12, 3)
        assert (half == half[:, :1]).all()
        assert half.sum() == 18

    @pytest.mark.parametrize(
        ("sizes", "whole"), [([6] * 10, True), ([6] * 9, False), ([60] + [4] * 12, False)]
    )
    def test_batches_are_kept_whole_if_there_are_enough(self, sizes, whole):
        batches = np.repeat(np.arange(len(sizes)), sizes)
        design = Design.of(np.random.default_rng(0).normal(size=(len(batches), 200)), batches)
        assert np.array_equal(design.unit, batches) == whole

    def test_shuffling_stays_within_batches(self):
        random, batches = np.random.default_rng(0), np.arange(30) % 3
        y = random.normal(size=(30, 4)).astype(np.float32)
        shuffled = Design.of(y, batches).shuffled(y, random)
        assert (shuffled != y).mean() > 0.7
        for batch in range(3):
            rows = batches == batch
            assert np.array_equal(np.sort(shuffled[rows], axis=0), np.sort(y[rows], axis=0))


class TestThreshold:
    def test_it_falls_in_the_gap_above_the_noise(self):
        noise = np.linspace(0, 1, 1000)
        assert publication_threshold(np.r_[noise, 2:102], [noise], 1) == 2

    def test_the_most_prolific_kind_of_control_counts(self):
        scores = np.arange(100.0)
        assert publication_threshold(scores, [scores[:0]], 1) == 0
        assert publication_threshold(scores, [scores[:0], scores], 1) == np.inf

    def test_a_few_lucky_edges_are_not_enough(self):
        noise = np.linspace(0, 1, 1000)
        assert publication_threshold(np.r_[noise, 2:6], [noise], 1) == np.inf


def slow_boosting(x, y, preferences, excluded):
    """From the residuals, in float64."""
    b, lengths = np.zeros(x.shape[1]), np.maximum((x**2).sum(axis=0), len(x))
    for _ in range(boosting.MAX_STEPS):
        residual = y - x @ b
        covariances = residual @ x
        merits = preferences * np.abs(covariances) / np.sqrt(lengths)
        j = np.where(np.arange(len(b)) == excluded, -1, merits).argmax()
        explained = covariances[j] ** 2 / lengths[j]
        if len(x) * explained / (residual @ residual - explained) <= boosting.MIN_T**2:
            break
        b[j] += boosting.RATE * covariances[j] / lengths[j]
    return b


@pytest.mark.parametrize(("samples", "features"), [(8, 3), (30, 101), (400, 37)])
def test_boosting_equals_the_slow_way(samples, features):
    random = np.random.default_rng(samples)
    x = random.normal(size=(samples, features)) * 0.8 + random.normal(0, 0.6, (samples, 1))
    y = x @ random.laplace(size=(features, 20)) ** 3 / 10 + random.normal(size=(samples, 20))
    preferences, excluded = random.uniform(0.5, 1, features), random.integers(-1, 3, 20)
    products = (p.astype(np.float32) for p in (x.T @ x, y.T @ x, (y**2).sum(axis=0)))
    fast = boosting.boost(*products, samples, preferences, excluded).toarray()
    slow = [slow_boosting(x, y[:, g], preferences, excluded[g]) for g in range(20)]
    assert fast.any()
    np.testing.assert_allclose(fast, slow, rtol=1e-3, atol=1e-5)
