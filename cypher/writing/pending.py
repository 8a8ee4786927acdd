"""A large change, saved before it begins so that the next start can finish it."""

import json
import os
from dataclasses import asdict
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from ...analytics.genes import Catalog, Gene
from ...analytics.network import Network
from ..datasets import Dataset, Provenance
from .plan import Change


def save_change(change: Change, path: Path) -> None:
    """One Parquet file: the edges as its table, and all else as JSON in its metadata."""
    head: dict[str, Any] = {"drop": change.drop}
    table = pd.DataFrame()
    if change.add:
        head["provenance"] = asdict(change.add.provenance)
        head["findings"] = change.add.findings
        if isinstance(content := change.add.content, Catalog):
            head["catalog"] = asdict(content)
        else:
            head["sources"], head["targets"] = content.sources.tolist(), content.targets.tolist()
            head["fit"] = None if content.fit is None else content.fit.to_dict()
            source_codes, target_codes = content.codes()
            table = content.edges.assign(source=source_codes, target=target_codes)
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        arrow = pa.Table.from_pandas(table, preserve_index=False)
        pq.write_table(arrow.replace_schema_metadata({"change": json.dumps(head)}), file)
        file.flush()
        os.fsync(file.fileno())


def read_change(path: Path) -> Change:
    table = pq.read_table(path)
    head = json.loads(table.schema.metadata[b"change"])
    if "provenance" not in head:
        return Change(head["drop"])
    if catalog := head.get("catalog"):
        genes = {id: Gene(**gene) for id, gene in catalog.pop("genes").items()}
        content = Catalog(genes, **catalog)
    else:
        columns = {name: table[name].to_numpy() for name in table.column_names}
        content = Network.from_codes(
            pd.Index(head["sources"]),
            pd.Index(head["targets"]),
            columns.pop("source"),
            columns.pop("target"),
            columns,
            None if head["fit"] is None else pd.Series(head["fit"], dtype=float),
        )
    return Change(
        head["drop"], Dataset(Provenance(**head["provenance"]), content, head["findings"])
    )
