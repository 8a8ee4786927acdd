import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Lasso

from regulome.analytics.errors import InputError
from regulome.analytics.expression import prepare_expression
from regulome.analytics.inference.blocks import Regression
from regulome.analytics.inference.paper import PENALTIES, infer_paper
from regulome.analytics.simulation import simulate_study
from regulome.service.feedback import Feedback
from regulome.service.threads import single_threaded_blas, threaded_map


def simulated(**size):
    simulation = simulate_study(**size)
    return Regression.of(prepare_expression(simulation.counts).matrix, simulation.tfs), simulation


def slow_fit(problem, gene, penalty, rows):
    x = problem.x.astype(float)
    x[:, np.arange(x.shape[1]) == problem.own[gene]] = 0
    return Lasso(penalty, tol=1e-10, max_iter=10**5).fit(x[rows], problem.y[rows, gene]), x


def slow_r2(problem, penalty):
    """Leave one out, which needs no agreement on the folds."""
    samples, genes = problem.y.shape
    errors = np.zeros(genes)
    for gene, sample in np.ndindex(genes, samples):
        model, x = slow_fit(problem, gene, penalty, np.arange(samples) != sample)
        errors[gene] += (problem.y[sample, gene] - model.predict(x[[sample]])[0]) ** 2
    return 1 - errors / (samples * problem.y.var(axis=0))


def test_every_step_equals_a_loop_over_scikit_learn():
    problem, _ = simulated(tfs=5, genes=16, samples=14)
    result = infer_paper(problem, folds=14)

    r2 = {penalty: slow_r2(problem, penalty) for penalty in PENALTIES}
    assert result.penalty == max(r2, key=lambda penalty: r2[penalty].mean())
    np.testing.assert_allclose(result.r2, r2[result.penalty], atol=1e-4)
    kept = np.sort(np.argsort(r2[result.penalty])[4:])
    assert list(result.network.targets) == list(problem.genes[kept])
    b = np.array([slow_fit(problem, g, result.penalty, slice(None))[0].coef_ for g in kept]).T
    b[np.abs(b) < 0.075] = 0
    np.testing.assert_allclose(result.network.matrix("weight").toarray(), b, atol=1e-4)
    np.testing.assert_array_equal(result.network.matrix("sign").toarray(), np.sign(b))


def test_planted_edges_are_found_with_their_signs():
    problem, simulation = simulated()
    edges = infer_paper(problem).network.edges
    found = edges.merge(simulation.planted, on=["source", "target", "sign"])
    assert len(found) > 0.98 * len(simulation.planted)
    assert len(found) > 0.85 * len(edges)
    assert not (edges["source"].astype(str) == edges["target"].astype(str)).any()


def test_shuffled_data_has_no_held_out_fit_and_hardly_an_edge():
    simulation = simulate_study()
    matrix = prepare_expression(simulation.counts).matrix
    matrix[:] = np.random.default_rng(0).permuted(matrix.to_numpy(), axis=1)
    result = infer_paper(Regression.of(matrix, simulation.tfs))
    assert result.r2.mean() < 0
    assert len(result.network.edges) < 10


def test_threads_do_not_change_the_result():
    problem, _ = simulated(genes=1300, samples=40)
    with single_threaded_blas():
        one, three = (
            infer_paper(problem, seed=3, map=threaded_map(threads, Feedback(quiet=True)))
            for threads in (1, 3)
        )
    pd.testing.assert_frame_equal(one.network.edges, three.network.edges, check_exact=True)


def test_no_folds_keep_every_gene_and_need_a_penalty():
    problem, _ = simulated(genes=50, samples=20)
    assert len(infer_paper(problem, penalty=0.04, folds=0).network.targets) == 50
    with pytest.raises(InputError, match="penalty"):
        infer_paper(problem, folds=0)
    with pytest.raises(InputError, match="20 samples"):
        infer_paper(problem, folds=21)


def test_a_lone_tf_is_no_target():
    problem, simulation = simulated(tfs=1, genes=20, samples=20)
    assert simulation.tfs[0] not in problem.genes


def test_too_few_samples_are_refused():
    with pytest.raises(InputError, match="at least 10 samples"):
        simulated(samples=9)
