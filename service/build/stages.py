"""What a study can build. To add a stage, add it to `stages_of`."""

from dataclasses import replace

from ...cypher.datasets import GENES
from ...loaders.catalog import read_catalog, read_mapping
from ...loaders.edges import read_network
from ...loaders.report import Report
from ...loaders.resolver import Resolver
from ...loaders.study import GenesSection, NetworkSection, Study
from .stage import Compute, Context, Outcome, Stage


def stages_of(study: Study) -> list[Stage]:
    """Parents first, and quick stages before slow ones."""
    genes = genes_stage(study.genes)
    stages = [genes]
    stages += [network_stage(name, inputs, [genes]) for name, inputs in study.networks.items()]
    if study.expression:
        from .inference import inference_stages  # numba takes a while to import.

        stages += inference_stages(study.expression, study.inference, genes)
    return stages


def genes_stage(inputs: GenesSection) -> Stage:
    def read(context: Context, report: Report) -> Compute:
        catalog = context.catalog = read_catalog(report, **dict(inputs))
        return lambda: Outcome(catalog)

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
        return lambda: Outcome(network)

    return Stage(name, inputs.kind.value, inputs.files(), inputs.options(), read, parents)
