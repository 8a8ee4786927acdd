"""Answers as people read them, on standard output."""

import sys
from collections.abc import Iterable, Sequence
from typing import Any

import orjson
from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from ..answers.view import Answer
from ..exports import to_tsv
from ..feedback import printable

SHOWN_SOURCES = 15
EFFECTS = {1: "activates", -1: "represses", None: ""}
# Wide enough that a piped table never wraps.
console = Console(highlight=False, width=None if sys.stdout.isatty() else 1000)


def json(answer: Answer) -> None:
    print(orjson.dumps(answer, option=orjson.OPT_INDENT_2).decode())


def rows(answer: Answer) -> None:
    if sys.stdout.isatty():
        _table(answer["columns"], answer["rows"])
    else:
        sys.stdout.write(to_tsv(answer["columns"], answer["rows"]))


def status(answer: Answer) -> None:
    study, bolt = answer["study"] or "No study built yet", answer["bolt"]
    _line(f"{study}: {answer['genes']:,} genes, {answer['tfs']:,} TFs", "bold")
    _line(f"Graph format {answer['format_version']}")
    _table(
        ["dataset", "kind", "size", "from", "loaded"],
        (
            [d["name"], d["kind"], f"{d['size']:,}", d["origin"], d["loaded"]]
            for d in answer["datasets"]
        ),
    )
    _line("Connect over Bolt" + " while `regulome serve` runs" * bolt["local"], "bold")
    for key in ("uri", "user", "database"):
        _line(f"  {key:<9} {bolt[key]}")
    _line(f"  password  {bolt.get('password', '(add --show-password to see it)')}")
    login = f'"{bolt["uri"]}", auth=("{bolt["user"]}", password)'
    _line(f"  driver    neo4j.GraphDatabase.driver({login})")
    _line(f"  py2neo    py2neo.Graph({login})")


def gene(answer: Answer) -> None:
    role = "miRNA" if answer["is_mirna"] else "TF" if answer["is_tf"] else None
    family = answer["family"] and f"({answer['family']})"
    _line("  ".join(filter(None, [answer["id"], answer["symbol"], role, family])), "bold")
    if answer["description"]:
        _line(answer["description"])
    if others := [alias for alias in answer["aliases"] if alias != answer["symbol"]]:
        _line(f"Also called {', '.join(others)}")
    if answer["annotated"]:
        _line(
            f"{answer['chromosome']}:{answer['start']:,}-{answer['end']:,} {answer['strand'] or ''}"
        )
    else:
        _line("Not in the annotation")
    _table(
        ["network", "regulators", "targets", "held-out R2"],
        (
            [
                network["network"],
                network["regulators"] if network["tested_as_target"] else "not tested",
                network["targets"] if network["tested_as_source"] else "not tested",
                network["r2"],
            ]
            for network in answer["networks"]
        ),
    )
    for side, end in (("regulators", "source"), ("targets", "target")):
        if edges := answer[side]:
            _line(f"{side.capitalize()}, the first of each network", "bold")
            _table(
                ["network", "gene", "symbol", "effect", "score"],
                (
                    [e["network"], e[end], e[f"{end}_symbol"], EFFECTS[e["sign"]], e["score"]]
                    for e in edges
                ),
            )


def topology(answer: Answer) -> None:
    _line(answer["dataset"]["name"], "bold")
    keys = ("nodes", "edges", "self_loops", "mean_degree", "largest_degree", "components")
    keys += ("diameter", "clustering", "assortativity")
    _table(["statistic", "value"], ([key.replace("_", " "), answer[key]] for key in keys))
    _table(
        ["degree", "nodes", "mean", "median", "largest", "power-law exponent", "from degree"],
        (
            [label, *(side[key] for key in ("nodes", "mean", "median", "largest"))]
            + [(side["power_law"] or {}).get(key) for key in ("exponent", "smallest_degree")]
            for label, side in (("out", answer["out_degree"]), ("in", answer["in_degree"]))
        ),
    )
    _records(answer["cutoffs"])
    _records([row | {"between": " and ".join(row["between"])} for row in answer["relations"]])


def evaluation(answer: Answer) -> None:
    _line(f"{answer['network']} against {answer['gold']}", "bold")
    _line(
        f"Both tested {answer['pairs']:,} pairs, with {answer['edges']:,} edges and "
        f"{answer['gold_edges']:,} gold edges; {answer['untestable_gold_edges']:,} more gold edges "
        "could not be tested."
    )
    if answer["untestable_gold_edges"]:
        _line("To rank networks that tested different genes, count those as missed: --all-gold.")
    _records([{"metric": name} | metric for name, metric in answer["metrics"].items()])
    _line(
        f"The baseline is {answer['nulls']} rewirings of the gold standard that keep all degrees."
    )


def comparison(answer: Answer) -> None:
    _line(f"{answer['network']} against {answer['reference']}", "bold")
    _line(
        f"On the {answer['pairs']:,} pairs that both tested. That leaves out "
        f"{answer['untestable']:,} edges, "
        f"and {answer['untestable_in_reference']:,} of the reference."
    )
    keys = ["shared", "gained", "lost", "sign_flips", "jaccard"]
    listed = [{"source": "all", "symbol": None} | answer, *answer["by_source"][:SHOWN_SOURCES]]
    _records(
        [
            {key: row[key] for key in ("source", "symbol", *keys)}
            | {f"{key} by chance": count for key, count in (row["by_chance"] or {}).items()}
            for row in listed
        ]
    )
    if len(answer["by_source"]) > SHOWN_SOURCES:
        _line(f"The {SHOWN_SOURCES} most changed sources. --json has all.")


def _records(records: list[Answer]) -> None:
    if records:
        _table([key.replace("_", " ") for key in records[0]], (row.values() for row in records))


def _line(text: str, style: str = "") -> None:
    console.print(Text(printable(text), style), soft_wrap=True)


def _table(columns: Sequence[str], rows: Iterable[Iterable[Any]]) -> None:
    table = Table(*(Column(_cell(name), overflow="fold") for name in columns), box=box.SIMPLE_HEAD)
    for row in rows:
        table.add_row(*map(_cell, row))
    console.print(table)


def _cell(value: Any) -> Text:
    # As Text, or rich would read brackets in users' data as markup.
    if value is None or isinstance(value, str):
        return Text(printable(value or ""))
    return Text(f"{value:.6g}" if isinstance(value, float) else orjson.dumps(value).decode())
