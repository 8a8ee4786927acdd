import io
import json
import subprocess
import sys

import pandas as pd
import pytest

from regulome.service import Workspace
from regulome.service.demo import write_demo_study


@pytest.fixture
def inputs(tmp_path):
    return write_demo_study(tmp_path / "inputs").parent


def test_help_imports_nothing_heavy():
    code = (
        "import sys, regulome.service.cli; print({'numpy', 'neo4j', 'pydantic'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_infer_gives_the_network_of_the_build(demo, regulome, inputs):
    done = regulome(
        *("infer", inputs / "counts.tsv", "--tfs", inputs / "tfs.tsv", "--threads", 1),
        *("--samples", inputs / "samples.tsv", "--batch", "batch"),
        *("--fit", inputs / "fit.tsv", "--plot", inputs / "fit.png"),
    )
    assert len(pd.read_csv(inputs / "fit.tsv", sep="\t").dropna()) == 600
    assert (inputs / "fit.png").read_bytes().startswith(b"\x89PNG")
    edges = pd.read_csv(io.StringIO(done.stdout), sep="\t")
    assert list(edges.columns) == ["source", "target", "sign", "weight", "score", "stability"]
    assert edges["score"].is_monotonic_decreasing
    assert "values: counts (detected)" in done.stderr
    with Workspace(demo.workspace) as workspace:
        built = workspace.network("inferred").edges
    assert edges.sort_values(["source", "target"]).to_numpy().tolist() == built.to_numpy().tolist()


def test_infer_spells_ids_as_the_clean_files_do(regulome, inputs, write):
    arguments = ("infer", inputs / "counts.tsv", "--method", "paper", "--tfs")
    lower = write("lower.txt", (inputs / "tfs.tsv").read_text().lower())
    assert regulome(*arguments, lower).stdout == regulome(*arguments, inputs / "tfs.tsv").stdout


def test_infer_explains_bad_input_and_overwrites_none(regulome, inputs):
    counts, tfs = inputs / "counts.tsv", inputs / "tfs.tsv"
    for arguments, cause in [
        ((tfs, "--tfs", counts), "no columns of numbers"),
        ((counts, "--tfs", "absent.txt"), "no file absent.txt"),
        ((counts, "--tfs", tfs, "-o", counts), "is an input"),
    ]:
        assert cause in regulome("infer", *arguments, succeeds=False).stderr


def test_gene_and_query(demo, regulome):
    shown = regulome("gene", "gene1", "-w", demo.workspace).stdout
    assert "SIM1G00310" in shown
    assert "activates" in shown
    gene = json.loads(regulome("gene", "tf1", "-w", demo.workspace, "--json", "--limit", 2).stdout)
    assert len(gene["targets"]) == 2 * len(gene["networks"])
    assert "TF1" in regulome("gene", "tff1", "-w", demo.workspace, succeeds=False).stderr

    text = "UNWIND range(1, $n) AS i RETURN i, $s AS s"
    done = regulome("query", text, "-p", "n=3", "-p", "s=[a]", "--limit", 2, "-w", demo.workspace)
    assert done.stdout == "i\ts\n1\t[a]\n2\t[a]\n"
    assert "Truncated" in done.stderr
    refused = regulome("query", "CREATE ()", "-w", demo.workspace, succeeds=False)
    assert "Only reading" in refused.stderr


def test_commands_about_networks(demo, regulome, tmp_path):
    def run(*arguments):
        return regulome(*arguments, "-w", demo.workspace).stdout

    assert "diameter" in run("topology", "inferred")
    curve, figure = tmp_path / "curve.tsv", tmp_path / "curve.svg"
    assert "aupr" in run("evaluate", "inferred", "--gold", "planted", "-o", curve, "--plot", figure)
    assert pd.read_csv(curve, sep="\t")["recall"].iloc[-1] == 1
    assert "<svg" in figure.read_text()
    assert "sign flips" in run("compare", "inferred:stress", "inferred", "-o", tmp_path / "c.tsv")
    assert "shared" in set(pd.read_csv(tmp_path / "c.tsv", sep="\t")["change"])
    run("plot", "relations", "planted", "-o", tmp_path / "r.png")
    assert (tmp_path / "r.png").read_bytes().startswith(b"\x89PNG")


def test_build_load_and_remove(regulome, workspace, address, study, write, tmp_path):
    def run(*arguments):
        where = ("-w", workspace.path, "--uri", address.uri)
        return regulome(*arguments, *where, REGULOME_NEO4J_PASSWORD=address.password).stderr

    assert "curated: stored 4 edges" in run("build", study)
    write("peaks/a/x.txt", "SEP3\tCLOCK\n")
    write("peaks/b/x.txt", "SEP3\tXX1G02000\n")
    run("load", "dap", tmp_path / "peaks/**/*.txt", "--kind", "binds", "--source", 2, "--target", 1)
    edges = workspace.regulators("SEP3")["items"]
    assert [(e["source"], e["kind"]) for e in edges] == [
        ("XX1G01000", "BINDS"),
        ("XX1G02000", "BINDS"),
    ]
    run("remove", "dap")
    assert workspace.regulators("SEP3")["total"] == 0


def test_a_missing_workspace_and_a_busy_port_are_said(demo, regulome, tmp_path):
    assert "no workspace" in regulome("status", "-w", tmp_path / "typo", succeeds=False).stderr
    assert not (tmp_path / "typo").exists()
    busy = regulome(
        "serve", "-w", demo.workspace, "--port", demo.url.split(":")[-1], succeeds=False
    )
    assert "another --port" in busy.stderr
