import numpy as np
import pandas as pd
import pytest

from regulome.analytics.choices import Values
from regulome.analytics.errors import InputError
from regulome.analytics.expression import detect_values, prepare_expression
from regulome.analytics.simulation import simulate_study

COUNTS = simulate_study(genes=300, samples=20).counts
CPM = COUNTS / COUNTS.sum() * 1e6
RANDOM = np.random.default_rng(0)
SHARED_READS = RANDOM.random(COUNTS.shape) * (RANDOM.random(COUNTS.shape) < 0.5)


@pytest.mark.parametrize(
    ("matrix", "values"),
    [
        (COUNTS, Values.COUNTS),
        (COUNTS + SHARED_READS, Values.COUNTS),
        (CPM * RANDOM.uniform(8, 40, 20), Values.COUNTS),
        (CPM, Values.LINEAR),
        ((CPM / RANDOM.uniform(0.5, 4, (300, 1))).round(1), Values.LINEAR),
        (CPM * 20 * RANDOM.uniform(0.9, 1.1, 20), Values.LINEAR),
        (np.log2(CPM + 1), Values.LOG),
        ((CPM - CPM.mean()) / CPM.std(), Values.LOG),
    ],
    ids=["counts", "salmon", "scaled counts", "TPM", "FPKM", "normalised", "logged", "z-scores"],
)
def test_values_are_recognised(matrix, values):
    assert detect_values(matrix.to_numpy(dtype=float)) == values


def test_every_form_is_logged_exactly_once():
    expected = np.log2(CPM + 1)
    for matrix in (COUNTS, CPM, expected):
        np.testing.assert_allclose(prepare_expression(matrix).matrix, expected, rtol=1e-6)


def test_useless_genes_and_samples_go_and_are_named():
    matrix = CPM.copy()
    quiet, constant, holed, gapped = matrix.index[:4]
    matrix.loc[quiet] = [0.5] * 18 + [50, 60]
    matrix.loc[constant] = 7.5
    matrix.loc[holed, matrix.columns[:11]] = np.nan
    matrix.loc[gapped, "sample1"] = np.nan
    expression = prepare_expression(matrix.assign(failed=0.0))

    changed = [names for names in expression.changes.values() if names]
    assert sorted(changed) == sorted([[quiet], [constant], [holed], [gapped], ["failed"]])
    assert expression.matrix.shape == (297, 20)
    filled = expression.matrix.loc[gapped]
    assert filled.iloc[0] == pytest.approx(filled.iloc[1:].mean())


def test_a_gene_on_two_rows_is_summed_only_in_counts():
    half = COUNTS.iloc[:1] // 2
    split = pd.concat([COUNTS.iloc[:1] - half, COUNTS.iloc[1:], half])
    pd.testing.assert_frame_equal(
        prepare_expression(split).matrix, prepare_expression(COUNTS).matrix
    )
    with pytest.raises(InputError, match=COUNTS.index[0]):
        prepare_expression(split, Values.LINEAR)


def test_negative_counts_are_refused():
    with pytest.raises(InputError, match="negative"):
        prepare_expression(COUNTS - 500, Values.COUNTS)
