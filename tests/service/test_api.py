from concurrent.futures import ThreadPoolExecutor

import pytest
from pydantic import TypeAdapter

from regulome.service.api import models, network_models


@pytest.mark.parametrize(
    ("path", "model"),
    [
        ("/health", models.Health),
        ("/datasets", models.Page[models.Dataset]),
        ("/schema", models.Schema),
        ("/search?q=tf", models.Page[models.Gene]),
        ("/genes/tf1", models.GeneDetail),
        ("/genes/gene1/regulators", models.Edges),
        ("/genes/tf1/targets", models.Edges),
        ("/networks/inferred:stress", network_models.Topology),
        ("/networks/curated", network_models.Topology),
        ("/networks/inferred/evaluation?gold=planted", network_models.Evaluation),
        ("/networks/inferred:stress/comparison?reference=inferred", network_models.Comparison),
        ("/networks/nothing", models.Problem),
        ("/networks/curated/plots/cross-validation.svg", models.Problem),
        ("/networks/curated/plots/comparison.svg", models.Problem),
        ("/genes/nothing", models.Problem),
        ("/genes/tf1/targets?limit=0", models.Problem),
        ("/nowhere", models.Problem),
    ],
)
def test_answers_have_their_documented_shape(path, model, demo):
    response = demo.api.get(path)
    TypeAdapter(model).validate_json(response.content, strict=True)
    assert ("problem+json" in response.headers["content-type"]) == (model is models.Problem)


def test_every_route_and_parameter_is_described(demo):
    for operations in demo.api.get(f"{demo.url}/openapi.json").json()["paths"].values():
        for operation in operations.values():
            assert operation["description"]
            assert all(parameter["description"] for parameter in operation.get("parameters", []))


def test_pages_join_up_and_equal_their_cypher_and_their_tsv(demo):
    whole = demo.api.get("/genes/TF1/targets?limit=1000").json()
    assert 100 < whole["total"] == len(whole["items"])
    pages = [demo.api.get(f"/genes/TF1/targets?offset={n}").json() for n in range(0, 1000, 100)]
    assert [item for page in pages for item in page["items"]] == whole["items"]

    rows = demo.api.post("/cypher", json=whole["cypher"]).json()
    assert rows["rows"] == [[item[key] for key in rows["columns"]] for item in whole["items"]]

    tsv = demo.api.get("/genes/TF1/targets", headers={"Accept": "text/tab-separated-values"})
    targets = [line.split("\t")[2] for line in tsv.text.splitlines()]
    assert targets == ["target", *(item["target"] for item in whole["items"])]


def test_requests_that_share_a_round_trip_each_get_their_own_answer(demo):
    paths = [f"/genes/TF{n % 30 + 1}/targets?limit={n % 7 + 1}&offset={n % 3}" for n in range(90)]
    paths += [f"/genes/GENE{n}/regulators?sign=1" for n in range(60)]
    with ThreadPoolExecutor(16) as pool:
        together = [response.json() for response in pool.map(demo.api.get, paths)]
    assert together == [demo.api.get(path).json() for path in paths]


@pytest.mark.parametrize(
    "plot",
    [
        "degrees.svg",
        "relations.png",
        "cross-validation.svg",
        "precision-recall.png?against=planted",
        "comparison.svg?against=inferred",
    ],
)
def test_plots(plot, demo):
    image = demo.api.get(f"/networks/inferred:stress/plots/{plot}").content
    assert image.startswith(b"<?xml" if ".svg" in plot else b"\x89PNG")


def test_the_inferred_network_beats_its_baseline(demo):
    metrics = demo.api.get("/networks/inferred/evaluation?gold=planted").json()["metrics"]
    assert metrics["aupr"]["value"] > 0.95 > 0.2 > metrics["aupr"]["baseline"]
    assert metrics["sign_agreement"]["value"] == 1


def test_filters(demo):
    def items(filters):
        return demo.api.get(f"/genes/TF1/targets?limit=1000&{filters}").json()["items"]

    strong = items("network=inferred&sign=-1&min_score=0.3")
    assert strong
    everything = items("network=inferred")
    assert strong == [e for e in everything if e["sign"] == -1 and e["score"] >= 0.3]
    assert len(strong) < sum(edge["sign"] == -1 for edge in everything)
    assert strong == sorted(strong, key=lambda edge: -edge["score"])
    assert items("network=curated+planted") == items("network=planted&network=curated")
    assert {edge["network"] for edge in items("network=curated+planted")} == {"curated", "planted"}


@pytest.mark.parametrize(
    ("path", "status", "cause"),
    [
        ("/genes/TF1/targets?min_score=1", 400, "one network"),
        ("/genes/TF1/targets?min_score=1&network=curated", 400, "no scores"),
        ("/genes/TF1/targets?network=nope", 404, "curated, inferred"),
        ("/genes/TF1/targets?netwrok=inferred", 422, "netwrok"),
        ("/genes/GENNE17/regulators", 404, "GENE17"),
    ],
)
def test_mistakes_are_explained(path, status, cause, demo):
    response = demo.api.get(path)
    assert response.status_code == status
    assert cause in response.json()["detail"]


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ({"query": "CREATE ()"}, 403),
        ({"query": "RETRUN 1"}, 400),
        ({"query": "RETURN $n", "parameters": {"n": 10**30}}, 400),
        ({"query": ""}, 422),
        ({"query": "RETURN $s", "parameters": {"s": "x" * 2**20}}, 413),
    ],
)
def test_cypher_failures_have_their_status(body, status, demo):
    assert demo.api.post("/cypher", json=body).status_code == status


def test_awkward_names_and_a_graph_that_changes(
    workspace, study, write, address, start_service, cypher
):
    login = {"REGULOME_NEO4J_URI": address.uri, "REGULOME_NEO4J_PASSWORD": address.password}
    with start_service("serve", workspace.path, **login) as service:
        get = service.api.get
        assert get("/health").json()["genes"] == 0
        assert get("/genes/clock").status_code == 404
        workspace.build(study)

        assert get("/genes/a/b").json()["id"] == "XX1G01000"
        assert get("/genes/a%2Fb/targets").json()["total"] == 3
        assert get("/genes/clock/targets?sign=0").json()["items"][0]["target_symbol"] == "CLOCK"
        twin = get("/genes/twin/regulators")
        assert twin.status_code == 409
        assert [gene["id"] for gene in twin.json()["candidates"]] == ["XX1G02000", "XX1G03000"]
        assert get("/genes/3-Sep").json()["candidates"][0]["symbol"] == "SEP3"

        found = get("/search", params={"q": "3',5' <script>"}).json()["items"]
        assert [gene["symbol"] for gene in found] == ["=SUM(A1)"]
        assert "\t'=SUM(A1)\t" in get("/genes/clock/targets?format=tsv").text
        assert get("/search?q=clo").json()["items"][0]["symbol"] == "CLOCK"

        assert get("/networks/curated").json()["edges"] == 4
        workspace.load("curated", write("other.tsv", "CLOCK\tXX1G03000\n"))
        assert get("/networks/curated").json()["edges"] == 1
        workspace.build(study)

        untested = get("/genes/SEP3/regulators").json()
        assert (untested["items"], untested["not_tested"]) == ([], ["curated"])
        (clock,) = get("/genes/clock").json()["networks"]
        assert (clock["regulators"], clock["targets"]) == (1, 3)

        cypher("MATCH (s:Study) SET s += {state: 'loading', changing: ['big'], revision: 'new'}")
        for response in (
            get("/genes/clock"),
            service.api.post("/cypher", json={"query": "RETURN 1"}),
        ):
            assert (response.status_code, response.headers["retry-after"]) == (503, "5")
