"""Commands about whole networks."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ...analytics.choices import Plot
from .building import NetworkName
from .options import DEFAULT_WORKSPACE, AsJson, PlotFile, Uri, WorkspaceDir, open_workspace
from .outputs import check_outputs, write_table


def topology(
    name: NetworkName,
    plot: PlotFile = None,
    workspace: WorkspaceDir = DEFAULT_WORKSPACE,
    uri: Uri = None,
    as_json: AsJson = False,
) -> None:
    """Show a network's size, degrees, diameter and clustering."""
    from . import display

    check_outputs(plot=plot)
    with open_workspace(workspace, uri) as opened:
        (display.json if as_json else display.topology)(opened.topology(name))
        if plot:
            opened.plot(Plot.DEGREES, name, plot)


def evaluate(
    name: NetworkName,
    gold: Annotated[str, Option(metavar="NAME", help="The network to take as the truth.")],
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="Write the curve here, as TSV.")
    ] = None,
    plot: PlotFile = None,
    all_gold: Annotated[
        bool, Option("--all-gold", help="Count gold edges that the network never tested as missed.")
    ] = False,
    seed: Annotated[int, Option(min=0, help="Decides the random baseline.")] = 0,
    workspace: WorkspaceDir = DEFAULT_WORKSPACE,
    uri: Uri = None,
    as_json: AsJson = False,
) -> None:
    """Score a network against a gold standard, beside a random baseline."""
    import pandas as pd

    from . import display

    check_outputs(output, plot=plot)
    with open_workspace(workspace, uri) as opened:
        answer = opened.evaluate(name, gold, all_gold=all_gold, seed=seed)
        (display.json if as_json else display.evaluation)(answer)
    if output:
        write_table(pd.DataFrame(answer["curve"]), output)
    if plot:
        from .. import plots

        plots.save(plots.precision_recall(answer), plot)


def compare(
    name: NetworkName,
    reference: Annotated[str, Argument(help="The network to compare it with.")],
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="Write every edge here, as TSV.")
    ] = None,
    plot: PlotFile = None,
    workspace: WorkspaceDir = DEFAULT_WORKSPACE,
    uri: Uri = None,
    as_json: AsJson = False,
) -> None:
    """Show the edges that a network shares, gains, loses and flips."""
    from . import display

    check_outputs(output, plot=plot)
    with open_workspace(workspace, uri) as opened:
        (display.json if as_json else display.comparison)(opened.compare(name, reference))
        if output:
            write_table(opened.changed_edges(name, reference), output)
        if plot:
            opened.plot(Plot.COMPARISON, name, plot, against=reference)


def plot(
    kind: Annotated[Plot, Argument(help="What to draw.")],
    name: NetworkName,
    output: Annotated[Path, Option("--output", "-o", metavar="FILE", help="An .svg or .png file.")],
    against: Annotated[
        str | None, Option(metavar="NAME", help="The gold standard or reference.")
    ] = None,
    workspace: WorkspaceDir = DEFAULT_WORKSPACE,
    uri: Uri = None,
) -> None:
    """Draw a figure of a network."""
    check_outputs(plot=output)
    with open_workspace(workspace, uri) as opened:
        opened.plot(kind, name, output, against=against)
