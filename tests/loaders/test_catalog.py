import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from regulome.analytics.errors import InputError
from regulome.analytics.genes import Catalog, Gene
from regulome.loaders.annotation import read_annotation
from regulome.loaders.catalog import read_catalog
from regulome.loaders.resolver import Resolver

ANNOTATIONS = {
    "bed": "track name=genes\n1\t99\t150\tXX1G01000.1\t0\t-\n1\t119\t200\tXX1G01000.2\t0\t-\n",
    "gff3": "##gff-version 3\n1\t.\tgene\t100\t200\t.\t-\t.\tID=gene:XX1G01000\n"
    "1\t.\tmRNA\t100\t150\t.\t-\t.\tID=t1;Parent=gene:XX1G01000\n##FASTA\n>1\nACGT\n",
    "refseq": "1\t.\tgene\t100\t200\t.\t-\t.\tID=gene-abc;locus_tag=XX1G01000\n",
    "phytozome": "1\t.\tgene\t100\t200\t.\t-\t.\tID=XX1G01000.v2.1;Name=XX1G01000\n",
    "gencode": '1\t.\tgene\t100\t200\t.\t-\t.\tgene_id "XX1G01000.15"; level 2;\n',
    "exons only": '1\t.\texon\t100\t120\t.\t-\t.\tgene_id "XX1G01000"; transcript_id "a";\n'
    '1\t.\texon\t180\t200\t.\t-\t.\tgene_id "XX1G01000"; transcript_id "a";\n',
}


@pytest.mark.parametrize("dialect", ANNOTATIONS)
def test_every_annotation_format_gives_the_same_gene(dialect, write, report):
    genes = read_annotation(write("genes.txt", ANNOTATIONS[dialect]), report)
    expected = Gene("XX1G01000", None, [], None, "1", 100, 200, "-", annotated=True)
    assert genes == {"XX1G01000": expected}


def test_gff_names_and_descriptions_are_decoded(write, report):
    line = "1\t.\tgene\t1\t9\t.\t+\t.\tID=G1;Name=CYC3%3B1;Alias=a,b;description=3'%2C5' bond\n"
    gene = read_annotation(write("g.gff3", line), report)["G1"]
    assert (gene.symbol, gene.aliases) == ("CYC3;1", ["CYC3;1", "a", "b"])
    assert gene.description == "3',5' bond"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("gene\tsymbol\nG1\tA\n", "not GFF3, GTF, or BED"),
        (ANNOTATIONS["refseq"] + "1\t.\tgene\tten\t20\t.\t+\t.\tID=b\n", "line 2"),
        (ANNOTATIONS["refseq"] + "1\t.\tgene\t10\t20\t.\t+\t.\tNote=b\n", "line 2"),
        ("1\t5\t9\t.\n", "line 1"),
        ("1\t5\tinf\ta\n", "line 1"),
        ("1\t5\t9\ta\n1\t9\t5\tb\n", "line 2"),
    ],
)
def test_a_bad_annotation_is_explained(content, cause, write, report):
    with pytest.raises(InputError, match=cause):
        read_annotation(write("genes.txt", content), report)


def annotated(id, *aliases):
    return id, Gene(id, aliases=list(aliases), annotated=True)


GENES = dict(
    [
        annotated("XX1G01000", "DOF2.1", "PAP1"),
        annotated("XX1G02000", "DOF2", "PAP1", "SEP3"),
        annotated("XX1G03000", "PHO2"),
        annotated("Zm00001eb000010"),
    ]
)


@pytest.mark.parametrize(
    ("name", "ids"),
    [
        (" xx1g01000.2 ", ["XX1G01000"]),
        ("Zm00001eb000010_T001", ["Zm00001eb000010"]),
        ("dof2.1", ["XX1G01000"]),
        ("DOF2.2", []),
        ("PAP1", ["XX1G01000", "XX1G02000"]),
        ("PHO2", ["XX1G03000"]),
        ("OLD7", ["XX1G02000"]),
    ],
)
def test_names_resolve(name, ids):
    catalog = Catalog(GENES, mapping={"old7": "XX1G02000"})
    assert Resolver(catalog, others=["PHO2"]).candidates(name) == ids


@given(st.sampled_from(sorted(GENES)), st.sampled_from([str.lower, str.upper]), st.integers(1, 30))
def test_case_spaces_and_isoforms_never_matter(id, case, isoform):
    assert Resolver(Catalog(GENES)).candidates(f" {case(id)}.{isoform}\t") == [id]


def test_what_cannot_be_resolved_is_listed_and_never_guessed(report, notes):
    names = pd.Series(["PAP1", "3-Sep", "2024-09-03", "xx1g09000.1", "XX1G09000", "PHO2"])
    ids = Resolver(Catalog(GENES)).resolve(names, lambda at: f"line {at + 1}", report, "genes")
    assert list(ids.isna()) == [True] * 3 + [False] * 3
    assert list(ids[3:]) == ["XX1G09000", "XX1G09000", "XX1G03000"]
    assert "PAP1 may be XX1G01000 or XX1G02000 (line 1)" in notes()
    assert "3-Sep may have been SEP3 = XX1G02000 (line 2)" in notes()
    assert "kept as unannotated (1): XX1G09000" in notes()


@pytest.mark.parametrize("with_annotation", [True, False])
def test_a_mutant_row_never_shadows_the_real_gene(with_annotation, write, report):
    catalog = read_catalog(
        report,
        annotation=write("g.bed", ANNOTATIONS["bed"]) if with_annotation else None,
        aliases=write("a.tsv", "locus_name\tsymbol\nPHO2\tPHO2\nXX1G01000\tPHO2\n"),
    )
    assert Resolver(catalog).candidates("pho2") == ["XX1G01000"]


@pytest.mark.parametrize(
    ("content", "family"),
    [
        ("XX1G01000\n", None),
        ("Gene\nxx1g01000\n", None),
        ("My factors\nXX1G01000.1\n", None),
        (
            "TF_ID\tGene_ID\tFamily\nXX1G01000.1\tXX1G01000\tB3\nXX1G01000.2\tXX1G01000\tAP2\n",
            "AP2, B3",
        ),
    ],
)
def test_tf_lists(content, family, write, report):
    annotation = write("g.bed", ANNOTATIONS["bed"])
    catalog = read_catalog(report, annotation=annotation, tfs=write("tfs.txt", content))
    assert catalog.tfs == ["XX1G01000"]
    assert catalog.genes["XX1G01000"].family == family


@pytest.mark.parametrize(
    "content",
    [
        "AR\nTP53\nE2F1\n",
        "AR,TP53,E2F1\n",
        '"","x"\n"1","AR"\n"2","TP53"\n"3","E2F1"\n',
        "AR\t\nTP53\tp53\nE2F1\tE2F\n",
        "Symbol,DBD,Is TF?\nAR,NR,Yes\nACTB,,No\nTP53,p53,Yes\nE2F1,E2F,Yes\n",
    ],
)
def test_no_tf_is_lost_or_made_up_without_an_annotation(content, write, report):
    assert read_catalog(report, tfs=write("tfs.txt", content)).tfs == ["AR", "E2F1", "TP53"]


def test_numbered_neighbours_are_not_taken_for_isoforms(write, report):
    lines = [f"1\t.\tgene\t{n}000\t{n}500\t.\t+\t.\tID=evm.scaffold_123.{n}\n" for n in (1, 2, 3)]
    assert len(read_annotation(write("g.gff3", "".join(lines)), report)) == 3
    assert len(read_catalog(report, tfs=write("t", "SPAC1002.01\nSPAC1002.02\n")).tfs) == 2


def test_a_mapping_to_nothing_is_refused(write, report):
    with pytest.raises(InputError, match="line 2"):
        read_catalog(report, mapping=write("m.tsv", "old\tnew\nA1\tNA\n"))


def test_tfs_of_another_species_show_both_sides(write, report):
    with pytest.raises(InputError, match=r"TP53.*XX1G01000"):
        read_catalog(
            report, annotation=write("g.bed", ANNOTATIONS["bed"]), tfs=write("t", "TP53\n")
        )
