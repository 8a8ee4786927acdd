"""What a study can build. A stage makes one dataset; to add one, add it to `stages_of`."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any

from ...analytics.genes import Catalog
from ...analytics.network import Network
from ...cypher.datasets import GENES
from ...loaders.catalog import read_catalog, read_mapping
from ...loaders.edges import read_network
from ...loaders.report import Report
from ...loaders.resolver import Resolver
from ...loaders.study import (
    ExpressionSection,
    GenesSection,
    InferenceSection,
    NetworkSection,
    Study,
)
from ..feedback import Feedback

INFERRED = "inferred"


@dataclass
class Context:
    """What stages share. `other_ids` are the genes of the networks that stay as they are."""

    catalog: Catalog
    other_ids: list[str]
    feedback: Feedback
    threads: int | None = None

    @cached_property
    def resolver(self) -> Resolver:
        return Resolver(self.catalog, self.other_ids)


# Does a stage's long work. Gives the content, and any parameters found on the way.
Compute = Callable[[], tuple[Catalog | Network, dict[str, Any]]]


@dataclass(frozen=True, eq=False)
class Stage:
    """`read` checks the inputs and returns the long work, so that bad input stops a build early."""

    name: str
    kind: str
    files: list[Path]
    parameters: dict[str, Any]
    read: Callable[[Context, Report], Compute]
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


def stages_of(study: Study) -> list[Stage]:
    """Parents first, and quick stages before slow ones."""
    genes = genes_stage(study.genes)
    stages = [genes]
    stages += [network_stage(name, inputs, [genes]) for name, inputs in study.networks.items()]
    if study.expression:
        stages.append(inference_stage(study.expression, study.inference, [genes]))
    return stages


def genes_stage(inputs: GenesSection) -> Stage:
    def read(context: Context, report: Report) -> Compute:
        catalog = context.catalog = read_catalog(report, **dict(inputs))
        return lambda: (catalog, {})

    return Stage(GENES, GENES, inputs.files(), inputs.options(), read)


def network_stage(name: str, inputs: NetworkSection, parents: list[Stage]) -> Stage:
    def read(context: Context, report: Report) -> Compute:
        catalog, resolver = context.catalog, context.resolver
        if inputs.mapping:
            mapping = catalog.mapping | read_mapping(inputs.mapping, resolver, report)
            resolver = Resolver(replace(catalog, mapping=mapping), context.other_ids)
        network = read_network(
            inputs.file,
            resolver,
            report,
            kind=inputs.kind,
            columns=inputs.columns,
            tested=inputs.tested_targets,
        )
        if catalog.tfs is not None and inputs.kind != "targets":
            strangers = network.sources.difference(catalog.tfs)
            report.count("sources outside the TF list, kept without the TF label", strangers)
        return lambda: (network, {})

    return Stage(name, inputs.kind.value, inputs.files(), inputs.options(), read, parents)


def inference_stage(
    inputs: ExpressionSection, options: InferenceSection, parents: list[Stage]
) -> Stage:
    def read(context: Context, report: Report) -> Compute:
        from ..inference import Inference  # numba takes a while to import.

        inference = Inference.read(inputs, options, context.catalog, context.resolver, report)
        return lambda: inference.run(context.threads, report, context.feedback)

    parameters = inputs.options() | options.options()
    return Stage(INFERRED, "regulates", inputs.files(), parameters, read, parents)


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
