"""Commands that read the graph."""

import sys
from typing import Annotated, Any

from typer import Argument, BadParameter, Option

from .options import DEFAULT_WORKSPACE, AsJson, Uri, WorkspaceDir, open_workspace


def status(
    workspace: WorkspaceDir = DEFAULT_WORKSPACE,
    uri: Uri = None,
    show_password: Annotated[
        bool, Option("--show-password", help="Also print the Bolt password, an administrator's.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Show what the graph holds, and how to connect to it."""
    from . import display

    with open_workspace(workspace, uri) as opened:
        address, is_local = opened.address, not opened.settings.neo4j_uri
        bolt = {"uri": address.uri, "user": address.user, "database": address.database}
        bolt |= {"local": is_local} | ({"password": address.password} if show_password else {})
        answer = opened.status() | {"datasets": opened.datasets(), "bolt": bolt}
        (display.json if as_json else display.status)(answer)


def gene(
    name: Annotated[str, Argument(help="An id or alias, in any case.")],
    network: Annotated[str | None, Option(help="Only this network, or a union as a+b.")] = None,
    limit: Annotated[int, Option(min=1, help="Regulators and targets to list per network.")] = 10,
    workspace: WorkspaceDir = DEFAULT_WORKSPACE,
    uri: Uri = None,
    as_json: AsJson = False,
) -> None:
    """Show a gene with its best regulators and targets."""
    from . import display

    with open_workspace(workspace, uri) as opened:
        answer = opened.gene(name)
        for side, ask in (("regulators", opened.regulators), ("targets", opened.targets)):
            edges, shown = ask(name, network=network)["items"], dict[str, int]()
            answer[side] = []
            for edge in edges:
                shown[edge["network"]] = shown.get(edge["network"], 0) + 1
                if shown[edge["network"]] <= limit:
                    answer[side].append(edge)
        (display.json if as_json else display.gene)(answer)


def query(
    cypher: Annotated[str, Argument(help="One read-only statement, or - for standard input.")],
    param: Annotated[
        list[str] | None,
        Option("--param", "-p", metavar="NAME=VALUE", help="A $parameter: JSON, or else text."),
    ] = None,
    limit: Annotated[int | None, Option(min=1, help="Most rows.  [default: 10000]")] = None,
    timeout: Annotated[float | None, Option(min=0.1, help="Most seconds.  [default: 10]")] = None,
    workspace: WorkspaceDir = DEFAULT_WORKSPACE,
    uri: Uri = None,
    as_json: AsJson = False,
) -> None:
    """Run read-only Cypher. Prints a table, or TSV when piped."""
    from . import display

    parameters = dict(map(_parameter, param or []))
    with open_workspace(workspace, uri, query_rows=limit, query_seconds=timeout) as opened:
        answer = opened.query(sys.stdin.read() if cypher == "-" else cypher, parameters)
        (display.json if as_json else display.rows)(answer)
        if answer["truncated"]:
            opened.feedback.say(
                f"Truncated after {len(answer['rows']):,} rows. "
                "Raise --limit, or REGULOME_QUERY_MB for more bytes.",
                "yellow",
            )


def _parameter(assignment: str) -> tuple[str, Any]:
    import orjson

    name, equals, value = assignment.partition("=")
    if not equals:
        raise BadParameter(f"write {assignment!r} as NAME=VALUE", param_hint="--param")
    try:
        return name, orjson.loads(value)
    except orjson.JSONDecodeError:
        return name, value
