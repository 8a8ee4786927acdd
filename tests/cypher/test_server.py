import json
import shutil
import socket
import stat
import time

import psutil
import py2neo
import pytest
from neo4j import GraphDatabase

from regulome.cypher.errors import GraphUnavailable
from regulome.cypher.server.java import Launch
from regulome.cypher.server.lease import ServerLease
from regulome.service import Workspace


def record(workspace, name):
    return json.loads((workspace / "neo4j" / f"{name}.json").read_text())


def is_alive(process):
    return process.is_running() and process.status() != psutil.STATUS_ZOMBIE


def eventually(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def test_the_server_is_private_and_reports_nothing(demo):
    java = psutil.Process(record(demo.workspace, "running")["pid"])
    listening = [c.laddr.ip for c in java.net_connections() if c.status == "LISTEN"]
    assert [ip.removeprefix("::ffff:") for ip in listening] == ["127.0.0.1"]
    assert stat.S_IMODE((demo.workspace / "neo4j/access.json").stat().st_mode) == 0o600
    assert record(demo.workspace, "access")["password"] not in " ".join(java.cmdline())
    with Workspace(demo.workspace) as workspace, workspace.address.driver() as driver:
        settings = dict(map(tuple, driver.execute_query("SHOW SETTINGS YIELD name, value").records))
    assert settings["dbms.usage_report.enabled"] == settings["client.allow_telemetry"] == "false"


def test_both_drivers_connect_as_status_says(demo, regulome):
    status = regulome("status", "-w", demo.workspace, "--json", "--show-password")
    bolt = json.loads(status.stdout)["bolt"]
    login, count = (bolt["user"], bolt["password"]), "MATCH (tf:TF) RETURN count(tf)"
    with GraphDatabase.driver(bolt["uri"], auth=login) as driver:
        assert driver.execute_query(count).records[0][0] == 30
    assert py2neo.Graph(bolt["uri"], auth=login).evaluate(count) == 30
    plain = regulome("status", "-w", demo.workspace).stdout
    assert bolt["uri"] in plain
    assert bolt["password"] not in plain


def test_the_life_of_a_shared_server(start_service, regulome, study, tmp_path):
    folder = tmp_path / "workspace"
    with Workspace(folder) as workspace:
        workspace.build(study)
        first = psutil.Process(record(folder, "running")["pid"])
        with start_service("serve", folder) as service:
            workspace.close()
            assert is_alive(first), "it outlives the command that started it"

            first.kill()
            eventually(lambda: not is_alive(first))
            down = service.api.get("/genes/CLOCK")
            assert (down.status_code, down.headers["retry-after"]) == (503, "5")
            assert "not answering" in down.json()["detail"]
            eventually(lambda: service.api.get("/genes/CLOCK").status_code == 200)

            second = psutil.Process(record(folder, "running")["pid"])
            service.process.kill()
            eventually(lambda: not is_alive(second))

    with socket.create_server(("127.0.0.1", record(folder, "access")["port"])), workspace:
        assert workspace.status()["networks"] == {"curated": 4}, "a taken port is no obstacle"
        running = record(folder, "running")
        orphan, keeper = psutil.Process(running["pid"]), psutil.Process(running["keeper"])
        keeper.kill()
        eventually(lambda: not is_alive(keeper))
    assert not is_alive(orphan)

    shutil.move(folder, tmp_path / "moved")
    assert "time keeper" in regulome("gene", "clock", "-w", tmp_path / "moved").stdout


def test_a_workspace_in_use_on_another_host_is_refused(write, tmp_path):
    write("neo4j/running.json", '{"host": "node17", "pid": 0, "ready": true}')
    with pytest.raises(GraphUnavailable, match="node17"):
        ServerLease(tmp_path / "neo4j").acquire(Launch([], 1024, 32))


def test_a_server_that_cannot_start_says_why(tmp_path):
    with pytest.raises(GraphUnavailable, match=r"did not start.*ClassNotFound"):
        ServerLease(tmp_path).acquire(Launch(["nothing.jar"], 1024, 32))


def test_a_server_that_is_down_or_refuses_is_said_plainly(regulome, address):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        uri = f"bolt://127.0.0.1:{closed.getsockname()[1]}"
        assert "not answering" in regulome("status", "--uri", uri, succeeds=False).stderr
    refused = regulome("status", "--uri", address.uri, succeeds=False, REGULOME_NEO4J_PASSWORD="x")
    assert "refused the login" in refused.stderr
    assert "bolt://host" in regulome("status", "--uri", "localhost", succeeds=False).stderr
