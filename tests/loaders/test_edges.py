import pytest

from regulome.analytics.choices import EdgeKind
from regulome.analytics.errors import InputError
from regulome.analytics.genes import Catalog, Gene
from regulome.loaders.edges import read_network
from regulome.loaders.resolver import Resolver
from regulome.service.exports import frame_to_tsv

GENES = {
    f"G00{n}": Gene(f"G00{n}", aliases=[name], annotated=True)
    for n, name in enumerate(["ONE", "TWO", "TWIN", "TWIN"], 1)
}
EXPECTED = "source\ttarget\tsign\nG001\tG002\t1\nG002\tG003\t-1\n"


@pytest.fixture
def read(write, report):
    def read(*contents, genes=GENES, **options):
        paths = [write(f"edges{n}.txt", content) for n, content in enumerate(contents)]
        return read_network(paths, Resolver(Catalog(genes)), report, **options)

    return read


@pytest.mark.parametrize("genes", [GENES, {}], ids=["annotated", "no annotation"])
@pytest.mark.parametrize(
    "content",
    [
        EXPECTED,
        "G001 G002 +\nG002 G003 -\n",
        "G001\tG002\t1\nG002\tG003\t-1\n",
        "G001\tactivates\tG002\nG002\tinhibits\tG003\n",
        "Target ID,TF alias,TF ID,Activate/Repress\nG002,x,G001,A\nG003,y,G002,R\n",
        "regulatoryGene;targetGene;type\nG001;G002;Activation\nG002;G003;Repression\n",
        "Quelle\tZiel\tWirkung\nG001\tG002\tup\nG002\tG003\tdown\n",
        '"","from","to","mor"\n"1","G001","G002",1\n"2","G002","G003",-1\n',
        '"from" "to" "mor"\n"1" "G001" "G002" 1\n"2" "G002" "G003" -1\n',
        "Exported,today\n#TF,Gene,Mode\nG001,G002,+1\nG002,G003,-1\n",
        EXPECTED + EXPECTED,
        "TF\tTarget\tSource\tSign\nG001\tG002\tChIP\t+\nG002\tG003\tY1H\t-\n",
        "TF\tchr\tnearest\tsign\nG001\tChr1\tG002\t+\nG002\tChr2\tG003\t-\n",
        "TF\ttarget\tsign\nr1\tG001\tG002\t+\nr2\tG002\tG003\t-\n",
    ],
)
def test_an_edge_list_as_published_is_the_clean_one(content, genes, read):
    assert frame_to_tsv(read(content, genes=genes).edges) == EXPECTED


@pytest.mark.parametrize(
    "content",
    [
        "G001\tpp\tG002\nG002\tpd\tG003\n",
        "tf,confidence,target\nG001,A,G002\nG002,A,G003\n",
        "tf,target,orientation\nG001,G002,+\nG002,G003,-\n",
        "G001\tG002\tChr5\t100\t+\nG002\tG003\tChr5\t900\t-\n",
        "G001\tG002\t0.04\nG002\tG003\t1e-30\n",
        "G001\tG002\n#N/A\tG002\nG002\tG003\nG003\tnan\n",
    ],
)
def test_no_sign_score_or_gene_is_invented(content, read):
    assert frame_to_tsv(read(content).edges) == "source\ttarget\nG001\tG002\nG002\tG003\n"


def test_symbols_without_digits_are_no_header(read):
    assert len(read("MYC\tTERT\nTP53\tMDM2\nE2F1\tCCNE1\n", genes={}).edges) == 3


def test_columns_can_be_named_or_numbered(read):
    content = "b\ta\tc\nG002\tG001\tA\nG003\tG002\tR\n"
    assert frame_to_tsv(read(content, columns={"source": "a", "target": 1}).edges) == EXPECTED
    with pytest.raises(InputError, match=r"no column 'tf' for the source. Give one of b, a, c"):
        read(content, columns={"source": "tf"})


def test_repeats_merge_across_files_and_conflicts_lose_their_sign(read, notes):
    header = "tf\ttarget\tsign\tscore\tpmid\n"
    network = read(
        header + "G001\tG002\tA\t1\t11\nG001\tG003\tA\t1\t\nG001\tG004\tD\t1\t\n",
        header + "one\tg002\tR\t4\t22\nG001\tG003.1\t\t2\t33\nG001\tG004\tA\t1\t\n",
    )
    assert frame_to_tsv(network.edges).splitlines()[1:] == [
        "G001\tG002\t\t4.0\t22, 11",
        "G001\tG003\t1\t2.0\t33",
        "G001\tG004\t\t1.0\t",
    ]
    assert "merged: 3" in notes()
    assert "conflicting signs, left unsigned (2): G001 > G002, G001 > G004" in notes()


def test_nothing_is_left_out_without_a_note(read, notes):
    network = read("G001\tG002\nG001\tTWIN\nG001\t\nG001\tG999\n")
    assert network.edges["target"].tolist() == ["G002", "G999"]
    assert "TWIN may be G003 or G004" in notes()
    assert "edges0.txt, line 2" in notes()
    assert "without a source or target, left out (1)" in notes()
    assert "kept as unannotated (1): G999" in notes()


def test_pairs_marked_zero_are_tested_but_no_edges(read):
    network = read("G001\tG002\t1\nG002\tG003\t0\n")
    assert network.matrix().toarray().tolist() == [[True, False], [False, False]]


def test_weights_give_sign_and_score(read):
    edges = read("source,target,weight\nG001,G002,-0.5\nG001,G003,2\n").edges
    assert (edges["sign"].tolist(), edges["score"].tolist()) == ([-1, 1], [0.5, 2])


def test_mirnas_repress_and_the_universe_can_be_the_genome(read):
    network = read("TF\tmiRNA\nG002\tmiR1\n", kind=EdgeKind.TARGETS, tested="genome")
    assert network.edges.to_numpy().tolist() == [["miR1", "G002", -1]]
    assert list(network.targets) == list(GENES)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("G001\nG002\n", "one column only"),
        ("TF\ttargets\nG001\tG002,G003\n", "line 2: 'G002,G003' is not the name of one gene"),
        ("G001\tG002\nG001\t" + "x" * 9000, "line 2: 'xxx"),
        ("TF,near,far\nG001,G002,G003\n", "not clear which column is the target"),
        ("source\ttarget\n", "no edges"),
        ("TP53\tBAX\n", "It has BAX, TP53; the annotation has G001"),
        ("G001\tTWIN\n", "TWIN may be G003 or G004"),
        (EXPECTED + "G001\tG003\tperhaps\n", "line 4: 'perhaps' is no sign"),
        ("gene,s1,s2,s3\nG001,5,7,9\nG002,1,8,3\n", "If it is an edge list"),
        ("0.26\t0.37\t0.49\n0.27\t0.33\t0.38\n", "measurements"),
        ("".join(f"G00{n}.1\tG00{n}\n" for n in (1, 2, 3, 4)), "to itself"),
        ("ONE\tTWO\n" + "".join(f"HS{n}\tHS{n + 1}\n" for n in range(30)), "Only 2 of 33"),
    ],
)
def test_a_bad_edge_list_is_explained(content, cause, read):
    with pytest.raises(InputError, match=cause):
        read(content)
