"""The manual, the packaging and the layering, held to the code."""

import ast
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
import yaml

from regulome.loaders import study
from regulome.service import Workspace
from regulome.service.cli import app
from regulome.service.settings import Settings

ROOT = Path(__file__).parents[1]
LAYERS = ["analytics", "cypher", "loaders", "service"]


def page(name):
    return (ROOT / "docs" / f"{name}.md").read_text()


def test_every_setting_key_command_and_route_is_in_the_manual(demo):
    assert all(f"`REGULOME_{name.upper()}`" in page("settings") for name in Settings.model_fields)
    keys = {key for section in study.Section.__subclasses__() for key in section.model_fields}
    assert {key for key in keys if not re.search(rf"`\[?{key}[]`.]", page("study"))} == set()
    for command in app.registered_commands:
        assert f"`regulome {command.callback.__name__}" in page("commands")
    for path in demo.api.get(f"{demo.url}/openapi.json").json()["paths"]:
        assert f" {path.removeprefix('/api/v1')}" in page("api")


@pytest.mark.parametrize("name", ["commands", "graph"])
def test_the_python_examples_run(name, demo, capsys):
    for example in re.findall(r"```python\n(.*?)```", page(name), re.DOTALL):
        exec(example.replace('".regulome-demo"', repr(str(demo.workspace))), {})
        assert capsys.readouterr().out


def test_imports_point_one_way():
    for rank, layer in enumerate(LAYERS):
        for file in (ROOT / layer).rglob("*.py"):
            depth = len(file.relative_to(ROOT).parts)
            for node in ast.walk(ast.parse(file.read_text())):
                if isinstance(node, ast.ImportFrom) and node.level == depth:
                    assert node.module.split(".")[0] in LAYERS[:rank], file


def test_compose_has_no_default_password_and_only_settings_that_exist(demo):
    text = (ROOT / "docker-compose.yml").read_text()
    services = yaml.safe_load(text)["services"]
    assert set(re.findall(r"\$\{NEO4J_PASSWORD(..)", text)) == {":?"}
    assert all(port.startswith("127.0.0.1:") for s in services.values() for port in s["ports"])
    ours = {f"REGULOME_{name.upper()}" for name in Settings.model_fields}
    assert set(services["regulome"]["environment"]) <= ours

    with Workspace(demo.workspace) as workspace, workspace.address.driver() as driver:
        known = {row[0] for row in driver.execute_query("SHOW SETTINGS YIELD name").records}
    known |= set(re.findall(r"(?m)^[\w.]+", (ROOT / "cypher/server/neo4j.conf").read_text()))
    for variable in services["neo4j"]["environment"].keys() - {"NEO4J_AUTH"}:
        assert variable.removeprefix("NEO4J_").replace("_", ".").replace("..", "_") in known


def test_what_the_dockerfile_copies_makes_a_whole_package(tmp_path):
    for names in re.findall(r"(?m)^COPY (.*) \S+$", (ROOT / "Dockerfile").read_text()):
        for name in names.split():
            (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(
                ROOT / name, tmp_path / name
            )
    build = "from setuptools.build_meta import build_wheel; build_wheel('dist')"
    subprocess.run([sys.executable, "-c", build], cwd=tmp_path, check=True, capture_output=True)
    with zipfile.ZipFile(next((tmp_path / "dist").glob("*.whl"))) as wheel:
        packed = set(wheel.namelist())
    sources = (file for layer in LAYERS for file in (ROOT / layer).rglob("*.*") if file.is_file())
    wanted = {f"regulome/{f.relative_to(ROOT)}" for f in sources if "__pycache__" not in f.parts}
    assert wanted <= packed
