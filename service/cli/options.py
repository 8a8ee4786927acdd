"""Options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

if TYPE_CHECKING:
    from ..workspace import Workspace

DEFAULT_WORKSPACE = Path(".regulome")

WorkspaceDir = Annotated[
    Path, Option("--workspace", "-w", metavar="DIR", help="The folder that holds the study.")
]
Uri = Annotated[
    str | None,
    Option(help="A running Neo4j to use instead of the workspace's own, as bolt://host:7687."),
]
Threads = Annotated[int | None, Option(min=1, help="Threads to use.  [default: all cores]")]
AsJson = Annotated[bool, Option("--json", help="Print JSON, as the REST API gives it.")]
PlotFile = Annotated[Path | None, Option(metavar="FILE", help="Also draw it, as .svg or .png.")]
Port = Annotated[int, Option(min=0, max=65535, help="The port to listen on.")]
Mapping = Annotated[
    Path | None, Option(metavar="FILE", help="Two columns: a name in your files, and its gene id.")
]


def open_workspace(path: Path, uri: str | None, **settings: Any) -> "Workspace":
    """Options that were not given leave the environment's settings in force."""
    from ..workspace import Workspace

    given = {key: value for key, value in (settings | {"neo4j_uri": uri}).items() if value}
    return Workspace(path, quiet=False, **given)
