"""The stages that infer networks: one from all samples, and one for each condition."""

import re
from collections import Counter
from dataclasses import replace

import neo4j
import numpy as np
import pandas as pd

from ...analytics.choices import EdgeKind, Method
from ...analytics.errors import InputError
from ...analytics.evaluation.comparison import DIFFERENCES, compare
from ...analytics.inference.conditions import ENOUGH_SAMPLES, cap_density, random_samples
from ...analytics.network import Network
from ...cypher.schema import StudyMark
from ...cypher.snapshots import read_contents, read_network, read_settled
from ...loaders.report import Report, examples
from ...loaders.samples import SampleTable
from ...loaders.study import ExpressionSection, InferenceSection
from ..inference.findings import INFERRED, Findings
from ..inference.inputs import Inputs, Job
from ..inference.run import run_job
from .stage import Compute, Context, Outcome, Stage

# Where there are so few pairs that a network takes seconds, chance is measured more often.
CHEAP_PAIRS, CHEAP_CONTROL_SETS = 1_000_000, 5


def inference_stages(
    section: ExpressionSection, options: InferenceSection, genes: Stage
) -> list[Stage]:
    shared = _Shared(section, options)
    parameters = {"values": section.values, "batch": section.batch} | options.options()
    whole = Stage(
        INFERRED, EdgeKind.REGULATES.value, section.files(), parameters, shared.read_whole, [genes]
    )
    return [
        whole,
        *(shared.condition_stage(n, c, whole) for n, c in _conditions(section, options).items()),
    ]


def _conditions(section: ExpressionSection, options: InferenceSection) -> dict[str, str]:
    """The conditions that get a network, by its name."""
    if not section.samples:
        return {}
    table = SampleTable.read(section.samples, section.roles, Report())
    if section.batch:  # Here too, because naming a condition or tissue does not redo the inference.
        table.check_batches(np.arange(len(table.body)))
    if not section.condition:
        return {}
    sizes = Counter(table.values("condition"))
    del sizes[""]
    chosen = options.conditions
    if chosen is None:
        chosen = [
            c for c, size in sorted(sizes.items()) if size >= ENOUGH_SAMPLES and len(sizes) > 1
        ]
    if unknown := [condition for condition in chosen if condition not in sizes]:
        raise InputError(
            f"No sample in {section.samples} has the condition {unknown[0]!r}. "
            f"Choose from {examples(sorted(sizes), 20)}."
        )
    named: dict[str, str] = {}
    for condition in chosen:
        name = INFERRED + ":" + re.sub(r"[^\w.-]", "_", condition.replace("+", "plus"))[:64]
        if named.setdefault(name, condition) != condition or len(set(map(str.lower, named))) < len(
            named
        ):
            raise InputError(
                f"The condition {condition!r} and another differ only in case or punctuation. "
                f"Rename one in {section.samples}."
            )
    return named


class _Shared:
    """Reads the matrix once, for whichever of the stages have to run."""

    def __init__(self, section: ExpressionSection, options: InferenceSection) -> None:
        self._section, self._options = section, options
        self._inputs: Inputs | None = None
        self._whole: tuple[Network, object] | None = None

    def read_whole(self, context: Context, report: Report) -> Compute:
        inputs = self._read(context, report)
        job = inputs.job(self._options, report)
        if inputs.conditions is not None and self._options.conditions is None:
            sizes = Counter(inputs.conditions)
            report.count(
                f"conditions with under {ENOUGH_SAMPLES} samples, given no network unless listed",
                (f"{name or '(none)'} ({n})" for name, n in sizes.items() if n < ENOUGH_SAMPLES),
            )

        def compute() -> Outcome:
            context.folder.feedback.say(f"{INFERRED}: inferring", "bold")
            network, findings = _run(job, INFERRED, context, report)
            found: dict[str, object] = {"values": inputs.expression.values.value}
            if findings.r2_by_penalty:
                found["penalty"] = max(findings.r2_by_penalty, key=lambda tried: tried[1])[0]
            self._whole = network, found.get("penalty", self._options.penalty)
            return Outcome(network, found, findings.to_json())

        return compute

    def condition_stage(self, name: str, condition: str, whole: Stage) -> Stage:
        def read(context: Context, report: Report) -> Compute | None:
            # The matrix's notes belong to the global network.
            inputs = self._read(context, Report())
            samples = np.flatnonzero(inputs.conditions == condition)
            try:
                inputs.job(self._options, report, samples)
            except InputError as error:
                if self._options.conditions:
                    raise InputError(f"The condition {condition!r}: {error}") from error
                report.say(f"skipped: {error}")
                return None
            return lambda: self._infer_condition(name, samples, context, report)

        parameters = {
            "condition": condition,
            "column": self._section.condition,
            "control_sets": self._options.control_sets,
        }
        return Stage(name, whole.kind, [], parameters, read, [whole])

    def _read(self, context: Context, report: Report) -> Inputs:
        tfs = context.catalog.tfs or []
        self._inputs = self._inputs or Inputs.read(self._section, tfs, context.resolver, report)
        return self._inputs

    def _infer_condition(
        self, name: str, samples: np.ndarray, context: Context, report: Report
    ) -> Outcome:
        inputs, options = self._read(context, Report()), self._options
        context.folder.feedback.say(f"{name}: inferring", "bold")
        whole, penalty = self._whole = self._whole or read_settled(context.graph, _read_whole)
        density = len(whole.edges) / (len(whole.sources) * len(whole.targets))
        if options.method == Method.PAPER:
            # The paper keeps the global penalty, and moves the cut-off to the global density.
            options = options.model_copy(update={"penalty": penalty, "cutoff": 0})

        def infer(samples: np.ndarray, report: Report) -> tuple[Network, Findings]:
            network, findings = _run(inputs.job(options, Report(), samples), name, context, report)
            capped = cap_density(network, density) if density else network
            if cut := len(network.edges) - len(capped.edges):
                report.say(f"edges cut to keep the density of {INFERRED}: {cut:,}")
            return capped, findings

        network, findings = infer(samples, report)
        random = np.random.default_rng([options.seed, *name.encode()])
        everyone = np.zeros(inputs.expression.matrix.shape[1], np.intp)
        batches = everyone if inputs.batches is None else inputs.batches
        sets = options.control_sets
        if sets is None:
            sets = (
                CHEAP_CONTROL_SETS if len(whole.sources) * len(whole.targets) < CHEAP_PAIRS else 1
            )
        try:
            controls = [
                infer(random_samples(samples, batches, random), Report())[0] for _ in range(sets)
            ]
            if controls and len(network.edges):
                findings = replace(findings, by_chance=_judge(network, controls, whole, report))
        except InputError as error:
            report.say(f"not judged against random samples: {error}")
        return Outcome(network, {"samples": len(samples)} | options.options(), findings.to_json())


def _read_whole(session: neo4j.Session, mark: StudyMark) -> tuple[Network, object]:
    """The global network of an earlier build, and its penalty."""
    stored = read_contents(session, mark).network(INFERRED)
    return read_network(session, stored), stored.provenance.parameters.get("penalty")


def _run(job: Job, name: str, context: Context, report: Report) -> tuple[Network, Findings]:
    folder = context.folder
    return run_job(job, folder.checkpoints(name), context.threads, report, folder.feedback)


def _judge(
    network: Network, controls: list[Network], whole: Network, report: Report
) -> dict[str, dict[str, float]]:
    """Fewer samples alone make a network differ from the global one. Measure by how much."""
    ours, *chance = (compare(each, whole).by_source() for each in (network, *controls))

    def share_gained(counts: pd.DataFrame) -> str:
        gained, shared = counts["gained"].sum(), counts["shared"].sum()
        return f"{gained / max(1, gained + shared):.0%}"

    report.say(
        f"{share_gained(ours)} of the edges are not in {INFERRED}; "
        f"with as many random samples, {', '.join(map(share_gained, chance))}"
    )
    totals = pd.concat(chance)[DIFFERENCES].groupby(level=0, observed=True).sum() / len(controls)
    return {str(tf): {key: float(row[key]) for key in DIFFERENCES} for tf, row in totals.iterrows()}
