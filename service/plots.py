"""Figures, as SVG or PNG. The colours stay apart with any kind of colour-blindness."""

import io
from pathlib import Path
from typing import Any

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.special import zeta

from ..analytics.choices import image_format
from ..analytics.errors import InputError
from ..analytics.evaluation.comparison import DIFFERENCES
from ..analytics.topology.summary import Degrees, Relation, Topology
from .inference.findings import Findings

BLUE, ORANGE, YELLOW, GREY = "#0072B2", "#D55E00", "#F0E442", "#8A8A8A"
SHOWN_SOURCES = 20
TRAITS = {
    "in_degree": "regulators",
    "length": "gene length (bp)",
    "mean": "mean expression (log2)",
    "dispersion": "dispersion",
}


def render(figure: Figure, format: str) -> bytes:
    image = io.BytesIO()
    # Without a date or random ids, the same figure is the same file.
    with mpl.rc_context({"svg.hashsalt": "regulome"}):
        figure.savefig(
            image, format=format, dpi=150, metadata={"Date": None} if format == "svg" else {}
        )
    return image.getvalue()


def save(figure: Figure, path: Path) -> None:
    path.write_bytes(render(figure, image_format(path)))


def degrees(name: str, topology: Topology) -> Figure:
    if not topology.edges:
        raise InputError(f"{name} has no edges to draw.")
    figure, panels = _figure(f"Degrees of {name}", 3 if len(topology.cutoffs) > 1 else 2)
    _degree_distribution(panels[0], topology.out_degree, "targets", "sources")
    _degree_distribution(panels[1], topology.in_degree, "regulators", "targets")
    for axes in panels[2:]:
        scores = [cutoff.score for cutoff in topology.cutoffs]
        axes.plot(
            scores,
            [c.median_out_degree for c in topology.cutoffs],
            "o-",
            color=BLUE,
            label="targets of a source",
        )
        axes.plot(
            scores,
            [c.median_in_degree for c in topology.cutoffs],
            "s-",
            color=ORANGE,
            label="regulators of a target",
        )
        axes.set(xlabel="score cut-off", ylabel="median degree", yscale="log")
        axes.legend(frameon=False)
    return figure


def _degree_distribution(axes: Axes, degrees: Degrees, counted: str, nodes: str) -> None:
    values, counts = np.array(degrees.histogram).T
    axes.loglog(values, counts[::-1].cumsum()[::-1], "o", color=BLUE, markersize=3)
    if law := degrees.power_law:
        tail = values[values >= law.smallest_degree]
        fitted = law.tail_nodes * zeta(law.exponent, tail) / zeta(law.exponent, law.smallest_degree)
        axes.plot(tail, fitted, color=ORANGE, label=f"power law, exponent {law.exponent:.1f}")
        axes.legend(frameon=False, loc="lower left")
    axes.set(xlabel=counted, ylabel=f"{nodes} with at least so many")


def relations(name: str, traits: pd.DataFrame, found: list[Relation]) -> Figure:
    if not found:
        raise InputError(f"{name} has nothing to relate. That needs an annotation or expression.")
    figure, panels = _figure(f"Targets of {name}", len(found))
    for axes, relation in zip(panels, found, strict=True):
        y, x = relation.between
        both = traits[[x, y]].dropna()
        axes.plot(
            both[x],
            both[y],
            ".",
            color=BLUE,
            markersize=3,
            alpha=min(1, 20 / len(both) ** 0.5),
            markeredgewidth=0,
            rasterized=True,
        )
        medians = both.groupby(np.ceil(10 * both[x].rank(pct=True))).median()
        axes.plot(
            medians[x], medians[y], "o-", color=ORANGE, markersize=3, label="median by decile"
        )
        scales = {
            f"{side}scale": "log" for side, trait in (("x", x), ("y", y)) if trait == "length"
        }
        axes.set(xlabel=TRAITS[x], ylabel=TRAITS[y], **scales)
        axes.set_title(f"Pearson {relation.pearson:.2f}, Spearman {relation.spearman:.2f}", size=10)
    panels[0].legend(frameon=False)
    return figure


def cross_validation(name: str, findings: Findings) -> Figure:
    if not findings.r2:
        raise InputError(f"{name} was not cross-validated, so there is nothing to draw.")
    figure, panels = _figure(f"Held-out fit of {name}", 2 if findings.r2_by_penalty else 1)
    median = float(np.median(findings.r2))
    panels[0].hist(np.clip(findings.r2, -0.25, 1), bins=50, range=(-0.25, 1), color=BLUE)
    panels[0].axvline(median, color=ORANGE, label=f"median {median:.2f}")
    panels[0].set(xlabel="held-out R² (the first bar holds all below)", ylabel="genes")
    panels[0].legend(frameon=False)
    for axes in panels[1:]:
        penalties, means = np.array(findings.r2_by_penalty).T
        axes.semilogx(penalties, means, "o-", color=BLUE)
        axes.plot(penalties[means.argmax()], means.max(), "o", color=ORANGE, label="chosen")
        axes.set(xlabel="penalty", ylabel="mean held-out R²")
        axes.legend(frameon=False)
    return figure


def precision_recall(evaluation: dict[str, Any]) -> Figure:
    figure, (axes,) = _figure(f"{evaluation['network']} against {evaluation['gold']}", 1)
    curve, aupr = pd.DataFrame(evaluation["curve"], dtype=float), evaluation["metrics"]["aupr"]
    recall = [0, *curve["recall"]]
    precision = [curve["precision"].iloc[0], *curve["precision"]]
    axes.step(recall, precision, color=BLUE, label=f"AUPR {aupr['value']:.3g}")
    if aupr["baseline"] is not None:
        chance = curve["baseline_precision"]
        found = chance * curve["pairs"] / evaluation["gold_edges"]
        label = f"same degrees, random edges: {aupr['baseline']:.3g}"
        axes.step([0, *found], [chance.iloc[0], *chance], color=ORANGE, label=label)
    axes.axhline(
        evaluation["gold_edges"] / evaluation["pairs"],
        color=GREY,
        linestyle=":",
        label="random pairs",
    )
    axes.set(xlabel="recall", ylabel="precision", xlim=(0, 1), ylim=(0, None))
    axes.legend(frameon=False)
    return figure


def comparison(answer: dict[str, Any]) -> Figure:
    changed = [row for row in answer["by_source"] if any(row[key] for key in DIFFERENCES)]
    if not changed:
        raise InputError("The two networks agree on all pairs that both tested: nothing to draw.")
    figure, (axes,) = _figure(f"{answer['network']} against {answer['reference']}", 1, height=5.5)
    counts = pd.DataFrame(changed[:SHOWN_SOURCES])
    counts["flipped"], counts["same"] = (
        counts["sign_flips"],
        counts["shared"] - counts["sign_flips"],
    )
    rows, left = -np.arange(len(counts)), np.zeros(len(counts))
    for change, colour in (("gained", ORANGE), ("flipped", YELLOW), ("same", GREY), ("lost", BLUE)):
        axes.barh(rows, counts[change], left=left, color=colour, label=change)
        left = left + counts[change]
    if answer["by_chance"]:
        chance = [row["gained"] for row in counts["by_chance"]]
        axes.plot(chance, rows, "k|", label="gained with random samples", clip_on=False)
    axes.set_yticks(rows, counts["symbol"].fillna(counts["source"]), parse_math=False)
    axes.set(xlabel="edges of the most changed sources")
    figure.legend(frameon=False, loc="outside lower center", ncols=3)
    return figure


def _figure(title: str, panels: int, height: float = 3.6) -> tuple[Figure, list[Axes]]:
    columns, rows = min(panels, 3), -(-panels // 3)
    figure = Figure(figsize=(max(5.5, 4 * columns), height * rows), layout="constrained")
    # Users' text stays text, even between dollar signs.
    figure.suptitle(title, parse_math=False)
    axes = [figure.add_subplot(rows, columns, number + 1) for number in range(panels)]
    for panel in axes:
        panel.spines[["top", "right"]].set_visible(False)
    return figure, axes
