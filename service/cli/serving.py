"""Commands that serve the API."""

from pathlib import Path
from typing import Annotated

from typer import Option

from .options import DEFAULT_WORKSPACE, Port, Uri, WorkspaceDir, open_workspace

LOOPBACK = "127.0.0.1"


def serve(
    workspace: WorkspaceDir = DEFAULT_WORKSPACE,
    port: Port = 8000,
    host: Annotated[
        str, Option(help="Beyond loopback, visitors need the printed token.")
    ] = LOOPBACK,
    public: Annotated[
        bool, Option("--public", help="Need no token, and offer no /cypher.")
    ] = False,
    cypher: Annotated[
        bool | None, Option("--cypher/--no-cypher", help="Offer /cypher.  [default: unless public]")
    ] = None,
    uri: Uri = None,
) -> None:
    """Serve the REST API, and run the workspace's Neo4j."""
    from ..api import app
    from ..api.access import Access

    with app.listen(host, port) as listener, open_workspace(workspace, uri) as opened:
        access = Access.for_host(host, opened.settings, public=public, cypher=cypher)
        app.serve(opened, listener, access)


def demo(
    workspace: WorkspaceDir = Path(".regulome-demo"), port: Port = 8000, uri: Uri = None
) -> None:
    """Build a small simulated study with a planted network, and serve it."""
    from ..api import app
    from ..api.access import Access
    from ..demo import write_demo_study
    from ..workspace import Workspace

    # Never the environment's URI: that database is for a real study.
    with app.listen(LOOPBACK, port) as listener, Workspace(workspace, neo4j_uri=uri) as opened:
        opened.build(write_demo_study(opened.path / "demo-inputs"))
        example = f"{LOOPBACK}:{listener.getsockname()[1]}/api/v1/genes/GENE1/regulators"
        opened.feedback.say(f"All of this is simulated. Ask it: curl {example}")
        app.serve(opened, listener, Access())
