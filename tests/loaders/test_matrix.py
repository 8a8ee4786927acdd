import anndata
import pandas as pd
import pytest

from regulome.analytics.errors import InputError
from regulome.analytics.genes import Catalog, Gene
from regulome.analytics.simulation import simulate_study
from regulome.loaders.matrix import read_expression, read_matrix
from regulome.loaders.resolver import Resolver

SIMULATION = simulate_study(tfs=4, genes=30, samples=12)
COUNTS = SIMULATION.counts
TSV = COUNTS.rename_axis("gene").to_csv(sep="\t")
HEADER, BODY = TSV.split("\n", 1)


@pytest.fixture
def resolver():
    return Resolver(Catalog({tf: Gene(tf) for tf in SIMULATION.tfs}))


def assert_is_the_clean_matrix(matrix):
    assert list(matrix.index) == list(COUNTS.index)
    assert matrix.to_numpy().tolist() == COUNTS.to_numpy().tolist()


FORMS = {
    "clean": TSV,
    "R's short header": COUNTS.to_csv(sep=" ", index_label=False, quoting=2),
    "genes in columns": COUNTS.T.to_csv(),
    "genes in columns, samples unnamed": COUNTS.T.to_csv(index=False),
    "genes in columns, samples numbered": COUNTS.T.reset_index(drop=True).to_csv(),
    "decimal commas": COUNTS.astype(float).to_csv(sep=";", decimal=","),
    "two header rows": HEADER.replace("sample", "group").replace("gene", "") + "\n" + TSV,
    "a title of two cells": "Exported\ttoday\n" + TSV,
    "no header": BODY,
    "times as header": COUNTS.set_axis(range(0, 48, 4), axis=1).to_csv(),
    "row numbers": COUNTS.rename_axis("gene").reset_index().to_csv(),
    "isoforms in lower case": COUNTS.rename(lambda id: f"{id.lower()}.1").to_csv(),
    "featureCounts": "# Program:featureCounts\n"
    + COUNTS.assign(Chr="Chr1;Chr1", Start="1;9", Strand="+", Length=900).to_csv(sep="\t"),
    "symbols first": COUNTS.assign(symbol="abc")
    .set_index("symbol", append=True)
    .swaplevel()
    .to_csv(),
    "BioMart and DESeq2": COUNTS.assign(start_position=5, log2FoldChange=-1.5, padj=0.1).to_csv(),
    "HTSeq tallies": TSV + "__no_feature" + "\t9999" * 12 + "\n",
}


@pytest.mark.parametrize("form", FORMS)
def test_a_matrix_as_people_save_it_is_the_clean_one(form, write, resolver, report):
    assert_is_the_clean_matrix(read_matrix(write("m.txt", FORMS[form]), resolver, report))


@pytest.mark.parametrize("frame", [COUNTS, COUNTS.T], ids=["genes in rows", "genes in columns"])
def test_binary_formats_either_way_round(frame, tmp_path, resolver, report):
    frame.to_parquet(tmp_path / "m.parquet")
    frame.to_excel(tmp_path / "m.xlsx")
    anndata.AnnData(frame).write_h5ad(tmp_path / "m.h5ad")
    for name in ("m.parquet", "m.xlsx", "m.h5ad"):
        assert_is_the_clean_matrix(read_matrix(tmp_path / name, resolver, report))


def test_sample_names_may_repeat(write, resolver, report, notes):
    matrix = read_matrix(write("m.txt", TSV.replace("sample2", "sample1")), resolver, report)
    assert_is_the_clean_matrix(matrix)
    assert "used twice, kept apart (1): sample1" in notes()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (TSV.replace("SIM", "ENS"), "ENS1G00010.*the TFs are SIM1G00010"),
        (TSV[:-20], "line 31: fewer cells"),
        (TSV[:-1] + "\t5\n", "line 31: more cells"),
        (TSV.rpartition("\t")[0] + "\thigh\n", "line 31: 'high' is not a number"),
        (pd.DataFrame({"a": ["x", "y"], "b": ["z", "w"]}).to_csv(index=False), "no columns of num"),
        (TSV.rpartition("\t")[0] + "\t-1\n", "SIM1G00300 is negative in sample12"),
        (TSV.replace("sample1\t", "a_fpkm\t").replace("sample2", "a_counts"), "count and fpkm"),
        (HEADER, "no columns of numbers"),
    ],
)
def test_a_bad_matrix_is_explained(content, cause, write, resolver, report):
    with pytest.raises(InputError, match=cause):
        read_expression(write("m.txt", content), resolver, SIMULATION.tfs, report)
