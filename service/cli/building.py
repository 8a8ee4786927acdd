"""Commands that change the graph."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ...analytics.choices import EdgeKind, TestedTargets
from .options import DEFAULT_WORKSPACE, Mapping, Threads, Uri, WorkspaceDir, open_workspace

NetworkName = Annotated[str, Argument(help="The network's name.")]
Column = Annotated[
    str | None,
    Option(metavar="COLUMN", help="Its column, by name or by number from 1.  [default: detected]"),
]


def build(
    study: Annotated[Path, Argument(help="The study file.")] = Path("regulome.toml"),
    workspace: WorkspaceDir = DEFAULT_WORKSPACE,
    uri: Uri = None,
    threads: Threads = None,
) -> None:
    """Build a study into a graph, skipping what has not changed."""
    with open_workspace(workspace, uri) as opened:
        opened.build(study, threads=threads)


def load(
    name: NetworkName,
    files: Annotated[list[str], Argument(help="Edge lists, or quoted globs such as 'x/**/*.txt'.")],
    kind: Annotated[EdgeKind, Option(help="What the edges claim.")] = EdgeKind.REGULATES,
    source: Column = None,
    target: Column = None,
    sign: Column = None,
    weight: Column = None,
    score: Column = None,
    reference: Column = None,
    tested_targets: Annotated[
        TestedTargets, Option(help="Which genes could have been targets: those listed, or all.")
    ] = TestedTargets.LISTED,
    mapping: Mapping = None,
    workspace: WorkspaceDir = DEFAULT_WORKSPACE,
    uri: Uri = None,
) -> None:
    """Add edge lists as a network, replacing any of that name."""
    roles = {"source": source, "target": target, "sign": sign}
    roles |= {"weight": weight, "score": score, "reference": reference}
    columns = {role: column for role, column in roles.items() if column}
    with open_workspace(workspace, uri) as opened:
        opened.load(
            name, files, kind=kind, columns=columns, tested_targets=tested_targets, mapping=mapping
        )


def remove(name: NetworkName, workspace: WorkspaceDir = DEFAULT_WORKSPACE, uri: Uri = None) -> None:
    """Take a network out of the graph."""
    with open_workspace(workspace, uri) as opened:
        opened.remove(name)
