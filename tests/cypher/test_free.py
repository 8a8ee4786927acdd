import pytest

from regulome.cypher.errors import QueriesBusy, QueryInvalid, QueryRefused, QueryTooCostly
from regulome.service import Workspace

NESTED = "RETURN [i IN [1] | COLLECT {{ {} }}]"
# One expression, which Neo4j cannot interrupt.
STUBBORN = (
    "RETURN reduce(a = 0, x IN range(1, $n) | a + reduce(b = 0, y IN range(1, $n) | b + y % 7))"
)


@pytest.fixture(scope="module")
def query(demo):
    with Workspace(demo.workspace, query_rows=100, query_mb=1) as workspace:
        yield workspace.query


@pytest.mark.parametrize(
    "text",
    [
        "CREATE (:Gene {id: 'x'})",
        "MATCH (n) DETACH DELETE n",
        "MATCH (n) CALL (n) { SET n.x = 1 } RETURN 1",
        "DROP CONSTRAINT gene_id",
        "SHOW USERS",
        "SHOW SETTINGS",
        "SHOW TRANSACTIONS",
        "TERMINATE TRANSACTIONS 'neo4j-transaction-0'",
        "CALL dbms.listConfig()",
        "CALL db.clearQueryCaches()",
        "CALL db.awaitIndexes()",
        "CALL () { RETURN 1 AS a } IN TRANSACTIONS RETURN a",
        "LOAD CSV FROM 'file:///absent.csv' AS line RETURN line",
        NESTED.format("LOAD CSV FROM 'file:///absent.csv' AS line RETURN line"),
        NESTED.format("\\u004cOAD/**/CSV FROM 'file:///absent.csv' AS line RETURN line"),
        NESTED.format("CALL `db`.ping() YIELD success RETURN success"),
        "USE neo4j RETURN 1",
        "CALL () { use neo4j RETURN 1 AS a } RETURN a",
    ],
)
def test_anything_but_reading_is_refused(text, query):
    with pytest.raises(QueryRefused):
        query(text)


@pytest.mark.parametrize(
    "text",
    [
        "RETURN 'LOAD CSV FROM x; CREATE (n); USE system' AS text",
        "WITH 1 AS use, 2 AS load RETURN use + load // DELETE",
        "CALL db.labels()",
        NESTED.format("CALL db.labels() YIELD label RETURN label + 'db.ping'"),
        "SHOW INDEXES",
        "MATCH (tf:TF) CALL (tf) { MATCH (tf)-->(g) RETURN count(g) AS n } RETURN max(n);",
    ],
)
def test_reading_is_allowed_whatever_words_it_holds(text, query):
    assert query(text)["rows"]


def test_parameters_stay_values_and_graph_types_become_json(query):
    answer = query(
        "MATCH p = (:TF {symbol: $tf})-[e:REGULATES]->() "
        "RETURN $text AS text, p, date('2020-01-02') AS day, 0.0 / 0 AS nan LIMIT 1",
        {"tf": "TF1", "text": "3',5' \" }) //"},
    )
    text, path, day, nan = answer["rows"][0]
    assert answer["columns"] == ["text", "p", "day", "nan"]
    assert (text, day, nan) == ("3',5' \" }) //", "2020-01-02", None)
    assert path["nodes"][0]["labels"] == ["Gene", "TF"]
    assert path["relationships"][0]["start"] == path["nodes"][0]["element_id"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("RETURN 1\nRETRUN", "line 2, column 1"),
        ("RETURN $x", "x"),
        ("RETURN 1 / 0", "zero"),
        ("RETURN datetime({year: 20000, timezone: 'Europe/Paris'})", "out of range"),
    ],
)
def test_a_mistake_is_explained(text, cause, query):
    with pytest.raises(QueryInvalid, match=cause):
        query(text)


def test_rows_and_bytes_are_capped(query):
    counting = "UNWIND range(1, $n) AS i RETURN i"
    assert not query(counting, {"n": 100})["truncated"]
    endless = query(counting, {"n": 10**9})
    assert (len(endless["rows"]), endless["truncated"]) == (100, True)
    wide = query("UNWIND range(1, 50) AS i RETURN range(1, 50000)")
    assert (len(wide["rows"]), wide["truncated"]) == (3, True)


def test_one_huge_value_is_stopped_and_the_next_query_works(query):
    with pytest.raises(QueryTooCostly):
        query("RETURN range(1, 40000000)")
    assert query("RETURN 1")["rows"] == [[1]]


def test_a_slow_match_is_stopped(demo):
    with Workspace(demo.workspace, query_seconds=0.5) as workspace:
        with pytest.raises(QueryTooCostly, match="ran for over"):
            workspace.query(
                "MATCH (a), (b), (c), (d) WHERE a.id + b.id = c.id + d.id RETURN count(*)"
            )
        assert workspace.query("RETURN 1")["rows"] == [[1]]


def test_a_query_that_neo4j_cannot_stop_keeps_its_slot_and_lookups_live(tmp_path):
    (tmp_path / "reports").mkdir()
    # On a server of its own, which is killed rather than waited for.
    with Workspace(tmp_path, query_seconds=2, query_slots=1) as workspace:
        with pytest.raises(QueryTooCostly):
            workspace.query(STUBBORN, {"n": 10**6})
        with pytest.raises(QueriesBusy):
            workspace.query("RETURN 1")
        assert workspace.status()["status"] == "ok"
