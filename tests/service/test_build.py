import hashlib

import pytest

from regulome.analytics.errors import InputError
from regulome.service import Workspace
from regulome.service.demo import write_demo_study


def test_the_demo_finds_what_was_planted(demo):
    with Workspace(demo.workspace) as workspace:
        planted, inferred = (workspace.network(name).edges for name in ("planted", "inferred"))
    found = inferred.merge(planted, on=["source", "target", "sign"])
    assert len(found) > 0.95 * len(planted)
    assert len(found) > 0.85 * len(inferred)


def test_the_demo_finds_the_edges_planted_under_stress(demo):
    with Workspace(demo.workspace) as workspace:
        changes = workspace.compare("inferred:stress", "inferred:control")
        against_all = workspace.compare("inferred:stress", "inferred")
    most_changed = changes["by_source"][0]
    assert most_changed["symbol"] == "TF30"
    assert most_changed["gained"] >= 27
    assert changes["by_chance"] is None
    assert against_all["by_chance"]["lost"] > 0


def test_only_what_changed_is_built_again(workspace, tmp_path):
    study = write_demo_study(tmp_path / "inputs")

    def rebuilt():
        return {name for name, outcome in workspace.build(study).items() if outcome != "unchanged"}

    everything = rebuilt()
    assert rebuilt() == set()
    study.write_text(study.read_text() + "[inference]\nseed = 1\n")
    assert rebuilt() == {"inferred", "inferred:control", "inferred:stress"}
    study.write_text(study.read_text() + 'conditions = ["stress"]\n')
    assert rebuilt() == {"inferred:control"}
    with (study.parent / "aliases.tsv").open("a") as aliases:
        aliases.write("SIM1G00010\tBOSS\n")
    assert rebuilt() == everything - {"inferred:control"}
    assert workspace.gene("boss")["symbol"] == "TF1"


def test_the_paper_cuts_each_condition_to_the_global_density(workspace, tmp_path):
    study = write_demo_study(tmp_path / "inputs")
    study.write_text(study.read_text() + '[inference]\nmethod = "paper"\n')
    workspace.build(study)
    sizes = workspace.status()["networks"]
    assert sizes["inferred:stress"] == sizes["inferred:control"] == sizes["inferred"]
    assert not list((workspace.path / "checkpoints").iterdir())


def test_paired_subjects_and_small_classes(workspace, tmp_path):
    study = write_demo_study(tmp_path / "inputs")
    study.write_text(study.read_text() + "[inference]\ncontrol_sets = 0\n")
    rows = [f"sample{n + 1},{n // 2},{'rare' if n < 4 else 24 * (n % 2)}" for n in range(200)]
    (study.parent / "samples.tsv").write_text("\n".join(["sample,batch,condition", *rows]))
    assert {"inferred:0", "inferred:24"} < workspace.build(study).keys()
    assert "rare (4)" in (workspace.path / "reports/inferred.tsv").read_text()


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('batch = "batch"', 'batch = "condition"', "just as the treatment"),
        ('batch = "batch"', 'batch = "sample"', "Merge batches"),
        ('batch = "batch"', 'batch = "run"', "one of sample, batch, condition"),
        (
            "[networks.curated]",
            '[inference]\nconditions = ["cold"]\n[networks.a]',
            "control, stress",
        ),
        ("[networks.curated]", "[inference]\npenalty = 0.1\n[networks.a]", "method to paper"),
    ],
)
def test_a_bad_design_is_refused_before_anything_is_written(old, new, cause, workspace, tmp_path):
    study = write_demo_study(tmp_path / "inputs")
    study.write_text(study.read_text().replace(old, new))
    with pytest.raises(InputError, match=cause):
        workspace.build(study)
    assert workspace.datasets() == []


def test_a_build_prunes_only_its_own(workspace, study, write, cypher):
    workspace.build(study)
    workspace.load("mine", write("mine.tsv", "CLOCK\tSEP3\n"), kind="binds")
    study.write_text('name = "Tiny"')
    assert workspace.build(study) == {"genes": "built", "curated": "removed"}
    assert workspace.status()["networks"] == {"mine": 1}
    assert cypher("MATCH (g:Gene) RETURN g.id, g.annotated, g.symbol ORDER BY g.id") == [
        ["XX1G01000", False, None],
        ["XX1G05000", False, None],
    ]


def test_bad_input_leaves_the_graph_as_it_was(workspace, study, write, cypher):
    workspace.build(study)
    everything = "MATCH (n) OPTIONAL MATCH (n)-[e]->() RETURN properties(n), properties(e)"
    before = cypher(everything)
    write("tfs.txt", "XX1G03000\n")
    bad = write("curated.csv", "TF,Target,sign\nCLOCK,SEP3,A\nCLOCK,CLOCK,maybe\n")
    with pytest.raises(InputError, match="line 3"):
        workspace.build(study)
    with pytest.raises(InputError, match="line 3"):
        workspace.load("curated", bad)
    with pytest.raises(InputError, match="The networks are: curated"):
        workspace.remove("genes")
    assert cypher(everything) == before


def test_an_interrupted_build_leaves_the_old_networks(workspace, tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    study = write_demo_study(tmp_path / "inputs")
    study.write_text(study.read_text() + "[inference]\nconditions = []\n")
    workspace.build(study)
    before = workspace.datasets()
    (study.parent / "aliases.tsv").write_text("SIM1G00010\tBOSS\n")
    study.write_text(study.read_text().partition("[networks")[0])
    monkeypatch.setattr("regulome.service.build.inference.run_job", interrupt)
    with pytest.raises(KeyboardInterrupt):
        workspace.build(study)
    assert workspace.datasets() == before


def test_provenance_names_files_but_not_where_they_lie(workspace, study):
    workspace.build(study)
    curated, _ = workspace.datasets()
    checksum = hashlib.sha256((study.parent / "curated.csv").read_bytes()).hexdigest()
    assert curated["files"] == {"curated.csv": checksum}
    assert (curated["origin"], curated["derived_from"], curated["size"]) == ("build", ["genes"], 4)


def test_the_report_lists_everything_and_a_mapping_settles_a_name(workspace, study, write):
    workspace.build(study)
    edges = write("e.tsv", "CLOCK\tTWIN\n" + "".join(f"CLOCK\tXX2G0{n}000\n" for n in range(9)))
    workspace.load("e", edges)
    report = (workspace.path / "reports/e.tsv").read_text()
    assert report.count("XX2G0") == 9
    assert "TWIN may be XX1G02000 or XX1G03000" in report
    workspace.load("e", edges, mapping=write("map.tsv", "twin\tXX1G03000\n"))
    assert workspace.regulators("XX1G03000", network="e")["total"] == 1
