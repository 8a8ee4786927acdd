import pytest

from regulome.analytics.errors import InputError
from regulome.analytics.genes import Catalog
from regulome.loaders.annotation import read_annotation
from regulome.loaders.catalog import read_catalog
from regulome.loaders.edges import read_network
from regulome.loaders.matrix import read_expression
from regulome.loaders.report import Report
from regulome.loaders.resolver import Resolver

WELL_KNOWN = ["LHY", "MYC2", "EIN3", "CRY2", "GI", "PIF3", "HY5", "FT"]


@pytest.fixture(scope="module")
def catalog(data):
    return read_catalog(
        Report(),
        annotation=data / "arabidopsis/Araport11.bed.gz",
        aliases=data / "arabidopsis/gene_aliases_20130130.txt",
        tfs=data / "arabidopsis/Ath_TF_list.txt",
    )


def test_the_arabidopsis_catalog(catalog):
    resolver = Resolver(catalog)
    assert (len(resolver.annotated), len(catalog.tfs)) == (27_678, 1_717)
    assert resolver.candidates("cca1") == ["AT2G46830"]
    assert resolver.candidates("PHO2") == ["AT2G33770"]
    symbols = [catalog.genes[resolver.candidates(name)[0]].symbol for name in WELL_KNOWN]
    assert symbols == WELL_KNOWN
    assert len(resolver.candidates("PAP1")) >= 4


@pytest.mark.parametrize(
    "name",
    [
        "arabidopsis/TAIR10.1_chr1.refseq.gff.gz",
        "formats/korf_1pct.gff3.gz",
        "formats/ensembl_chr1_part.gtf.gz",
    ],
)
def test_annotations_agree_with_the_bed_file(name, data, catalog, report):
    ours, bed = read_annotation(data / name, report)["AT1G01010"], catalog.genes["AT1G01010"]
    assert (ours.start, ours.end, ours.strand) == (bed.start, bed.end, bed.strand)


def test_the_compendium(data, catalog, report):
    path = data / "arabidopsis/ath_rnaseq_counts.tsv.gz"
    expression, tfs = read_expression(path, Resolver(catalog), catalog.tfs, report)
    assert (*expression.matrix.shape, len(tfs)) == (20_901, 1_123, 1_331)


@pytest.mark.parametrize(
    ("name", "samples", "values"),
    [
        ("formats/GSE38879.Rsubread.txt.gz", 24, "counts"),
        ("formats/arabidopsis_root_hormones_raw_counts.csv.gz", 15, "counts"),
        ("formats/cassan2023_raw_expression.csv.gz", 24, "counts"),
        ("formats/SynCom_mRNA_counts_Tripartite.txt.gz", 18, "counts"),
        ("arabidopsis/TPM2_14Seedlings_average_eachZT.txt.gz", 12, "linear"),
        ("arabidopsis/varala2018_normalized_expression_nitrate_genes.tsv.gz", 45, "linear"),
    ],
)
def test_matrices_as_people_have_them(name, samples, values, data, catalog, report):
    expression, _ = read_expression(data / name, Resolver(catalog), catalog.tfs, report)
    assert (expression.matrix.shape[1], expression.values) == (samples, values)
    assert expression.matrix.index.str.match(r"AT.G\d{5}$").mean() > 0.99


def test_scaled_isoforms_cannot_be_summed(data, catalog, report):
    path = data / "formats/romanowski2020_X_train_times.csv.gz"
    with pytest.raises(InputError, match=r"several rows \(AT1G01060"):
        read_expression(path, Resolver(catalog), catalog.tfs, report)


def test_atrm_as_workbook_and_as_export(data, catalog, report):
    book, export = (
        read_network([data / name], Resolver(catalog), report).edges
        for name in ("arabidopsis/Regulations_in_ATRM.xlsx", "formats/Regulations_in_ATRM.csv")
    )
    assert book["sign"].fillna(0).value_counts().to_dict() == {1: 998, -1: 430, 0: 3}
    assert book.iloc[:, :3].equals(export.iloc[:, :3])


@pytest.mark.parametrize(
    ("name", "columns", "edges"),
    [
        ("networks/dronet.edges.txt.gz", {}, 164_363),
        ("networks/coliInterNoAutoRegVec.txt", {"source": 2, "target": 1}, 519),
        ("dream4/DREAM4_GoldStandard_InSilico_Size100_multifactorial_1.tsv", {}, 176),
    ],
)
def test_published_edge_lists(name, columns, edges, data, report):
    network = read_network([data / name], Resolver(Catalog()), report, columns=columns)
    assert len(network.edges) == edges
