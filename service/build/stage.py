"""What every stage of a build is, and what it is given."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any

from ...analytics.genes import Catalog
from ...analytics.network import Network
from ...cypher.connection import Graph
from ...loaders.report import Report
from ...loaders.resolver import Resolver
from ..folder import Folder


@dataclass
class Context:
    """`other_ids` are the genes of the networks that stay as they are."""

    catalog: Catalog
    other_ids: list[str]
    folder: Folder
    graph: Graph
    threads: int | None = None

    @cached_property
    def resolver(self) -> Resolver:
        return Resolver(self.catalog, self.other_ids)


@dataclass(frozen=True, eq=False)
class Outcome:
    """`parameters` are those detected or chosen on the way. `findings` is JSON."""

    content: Catalog | Network
    parameters: dict[str, Any] = field(default_factory=dict)
    findings: str = "{}"


Compute = Callable[[], Outcome]


@dataclass(frozen=True, eq=False)
class Stage:
    """Makes one dataset. `read` checks the inputs and returns the long work, so that bad input
    stops a build early; or None, if the inputs turn out to allow nothing."""

    name: str
    kind: str
    files: list[Path]
    parameters: dict[str, Any]
    read: Callable[[Context, Report], Compute | None]
    parents: list["Stage"] = field(default_factory=list)

    @cached_property
    def checksums(self) -> list[str]:
        return [_checksum(path) for path in self.files]

    @cached_property
    def fingerprint(self) -> str:
        """Changes with the files' content, the options, the parents and Regulome's version."""
        parents = [parent.fingerprint for parent in self.parents]
        recipe = [version("regulome"), self.kind, self.checksums, self.parameters, parents]
        return hashlib.sha256(json.dumps(recipe, sort_keys=True).encode()).hexdigest()


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
