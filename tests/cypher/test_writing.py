import threading
from concurrent.futures import ThreadPoolExecutor

import neo4j
import pandas as pd
import pytest

from regulome.cypher.errors import ForeignGraph, GraphLoading
from regulome.cypher.writing import plan, writer


def edge_list(sources, targets, score=1):
    rows = (f"S{s}\tT{t}\t{'+-?'[t % 3]}\t{score}" for s in sources for t in targets)
    return "source\ttarget\tsign\tscore\n" + "\n".join(rows) + "\n"


@pytest.fixture
def small_transactions(monkeypatch):
    monkeypatch.setattr(plan, "STATEMENT_CHANGES", 10)
    monkeypatch.setattr(writer, "TRANSACTION_CHANGES", 20)


class Crash(BaseException):
    pass


@pytest.fixture
def crash_at(monkeypatch):
    """Makes the nth statement of a change fail, as the death of its process would."""

    def crash_at(statement):
        run, count = neo4j.Transaction.run, iter(range(10**6))

        def run_or_crash(transaction, text, *arguments, **parameters):
            if "Lock" not in text and next(count) == statement:
                raise Crash
            return run(transaction, text, *arguments, **parameters)

        monkeypatch.setattr(neo4j.Transaction, "run", run_or_crash)

    return crash_at


def test_a_snapshot_gives_back_the_network_as_sparse_arrays(workspace, write):
    text = "source,target,sign,weight,pmid\na,b,+,0.5,1\na,c,,2,\nb,c,-,,3\n"
    workspace.load("n", write("n.csv", text))
    network = workspace.network("n")
    assert (list(network.sources), list(network.targets)) == (["a", "b"], ["b", "c"])
    assert network.matrix().toarray().tolist() == [[True, True], [False, True]]
    assert network.matrix("weight")[0, 1] == 2
    assert network.edges["sign"].tolist() == [1, pd.NA, -1]
    assert network.edges["reference"].fillna("none").tolist() == ["1", "none", "3"]


def test_nodes_and_labels_last_as_long_as_something_needs_them(workspace, write, cypher):
    def nodes():
        rows = cypher("MATCH (g:Gene) RETURN g.id, g:TF, g:MiRNA")
        return {id + "/TF" * tf + "/miRNA" * mirna for id, tf, mirna in rows}

    workspace.load("one", write("one.tsv", "a1\tb1\nb1\tm1\n"))
    workspace.load("two", write("two.tsv", "m1\tb1\n"), kind="targets")
    assert nodes() == {"a1/TF", "b1/TF", "m1/miRNA"}
    workspace.remove("one")
    assert nodes() == {"b1", "m1/miRNA"}
    workspace.remove("two")
    assert cypher("MATCH (n) RETURN labels(n)") == [[["Study"]]]


def test_aliases_create_no_node_but_name_one_that_a_network_brings(workspace, study, write):
    workspace.build(study)
    assert workspace.status()["genes"] == 5
    workspace.load("more", write("more.tsv", "CLOCK\tMIR1\n"))
    gene = workspace.gene("mir1")
    assert (gene["id"], gene["annotated"]) == ("XX1G09000", False)


@pytest.mark.parametrize("statement", [0, 2, 4])
def test_a_crash_in_an_ordinary_load_leaves_the_old_dataset(statement, workspace, write, crash_at):
    workspace.load("n", write("old.tsv", edge_list(range(2), range(5))))
    before = workspace.network("n").edges
    crash_at(statement)
    with pytest.raises(Crash):
        workspace.load("n", write("new.tsv", edge_list(range(3), range(9), score=2)))
    pd.testing.assert_frame_equal(workspace.network("n").edges, before)


@pytest.mark.parametrize("statement", [0, 2, 5, 8, 11])
def test_the_next_start_finishes_a_large_load(
    statement, open_workspace, write, cypher, crash_at, small_transactions
):
    with open_workspace() as workspace:
        workspace.load("n", write("old.tsv", edge_list(range(4), range(10))))
        crash_at(statement)
        with pytest.raises(Crash):
            workspace.load("n", write("new.tsv", edge_list(range(2, 8), range(5, 15), score=2)))
        with pytest.raises(GraphLoading):
            workspace.network("n")
    with open_workspace() as workspace:
        assert workspace.status()["networks"] == {"n": 60}
        assert workspace.network("n").edges["sign"].isna().sum() == 24
        assert not list((workspace.path / "pending").iterdir())
    assert cypher("MATCH ()-[e]->() RETURN e.score, count(*)") == [[2, 60]]
    assert cypher("MATCH (g:Gene) RETURN count(*)") == [[16]]


def test_a_writer_that_finishes_a_cut_off_load_keeps_it(
    workspace, write, crash_at, small_transactions
):
    crash_at(6)
    with pytest.raises(Crash):
        workspace.load("n", write("n.tsv", edge_list(range(6), range(10))))
    workspace.load("m", write("m.tsv", "a\tb\n"))
    assert workspace.status()["networks"] == {"m": 1, "n": 60}


def test_the_next_start_finishes_a_change_of_genes(open_workspace, study, crash_at, monkeypatch):
    monkeypatch.setattr(writer, "TRANSACTION_CHANGES", 2)
    crash_at(1)
    with open_workspace() as workspace, pytest.raises(Crash):
        workspace.build(study)
    with open_workspace() as workspace:
        assert workspace.gene("clock")["family"] == "MYB"
        assert workspace.build(study) == {"genes": "unchanged", "curated": "built"}


def test_half_a_dataset_without_its_saved_copy_is_removed_by_the_next_write(
    open_workspace, write, crash_at, small_transactions, capsys
):
    crash_at(6)
    with open_workspace("lost") as lost, pytest.raises(Crash):
        lost.load("n", write("n.tsv", edge_list(range(6), range(10))))
    with open_workspace() as workspace:
        with pytest.raises(GraphLoading, match="another workspace"):
            workspace.status()
        workspace.load("m", write("m.tsv", "a\tb\n"))
        assert workspace.status()["networks"] == {"m": 1}
    assert "Removing n" in capsys.readouterr().err


@pytest.mark.parametrize("transaction", [20, 10**6], ids=["large", "ordinary"])
def test_writers_take_turns_and_readers_never_see_half(
    transaction, open_workspace, write, small_transactions, monkeypatch
):
    monkeypatch.setattr(writer, "TRANSACTION_CHANGES", transaction)
    files = [write(f"{n}.tsv", edge_list([0], range(40 * n), score=n)) for n in (1, 2)]
    stop, seen = threading.Event(), set()

    def load(file):
        with open_workspace() as workspace:
            for _ in range(4):
                workspace.load("n", file)

    def read(workspace):
        while not stop.is_set():
            try:
                items = workspace.targets("S0")["items"]
                seen.add((len(items), *{item["score"] for item in items}))
            except GraphLoading:
                continue

    with open_workspace() as workspace, ThreadPoolExecutor(3) as pool:
        workspace.load("n", files[0])
        assert workspace.targets("S0")["total"] == 40
        reading = pool.submit(read, workspace)
        try:
            list(pool.map(load, files))
        finally:
            stop.set()
        reading.result()
        assert seen
        assert seen <= {(40, 1), (80, 2)}
        assert len(workspace.network("n").edges) == workspace.status()["networks"]["n"]


def test_foreign_data_is_left_alone(open_workspace, study, cypher):
    cypher("CREATE (:Person)")
    with open_workspace() as workspace, pytest.raises(ForeignGraph, match="did not write"):
        workspace.build(study)
    assert cypher("MATCH (n) RETURN count(*)") == [[1]]


def test_another_study_may_not_write(workspace, open_workspace, study, write):
    workspace.build(study)
    with pytest.raises(ForeignGraph, match="'Tiny', not 'Other'"):
        workspace.build(write("other.toml", 'name = "Other"'))
    with open_workspace("elsewhere") as other, pytest.raises(ForeignGraph, match="'Tiny'"):
        other.remove("curated")
    workspace.remove("curated")


def test_a_newer_format_is_refused(workspace, open_workspace, study, cypher):
    workspace.build(study)
    cypher("MATCH (s:Study) SET s.format_version = 99")
    with open_workspace() as later, pytest.raises(ForeignGraph, match="Upgrade"):
        later.status()


def test_ids_are_unique_by_constraint(workspace, study, cypher):
    workspace.build(study)
    with pytest.raises(neo4j.exceptions.ConstraintError):
        cypher("CREATE (:Gene {id: 'XX1G01000'})")
