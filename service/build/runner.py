"""Run stages: skip the unchanged, check all inputs, compute, and only then store."""

import os
import shutil
import time
from dataclasses import dataclass
from pathlib import Path

from ...analytics.network import Network
from ...cypher.datasets import GENES, Dataset, Origin, Provenance
from ...cypher.snapshots import Contents
from ...cypher.writing import Writer
from ...loaders.report import EXAMPLES, Report
from ..exports import report_to_tsv
from ..feedback import Feedback, duration
from ..folder import Folder
from .stage import Context, Outcome, Stage


@dataclass(frozen=True)
class Runner:
    writer: Writer
    folder: Folder
    study: str | None
    threads: int | None = None

    def build(self, stages: list[Stage]) -> dict[str, str]:
        """Bring the graph in line with the stages. Says of each dataset what became of it."""
        contents = self.writer.look(self.study)
        stored = {name: dataset.provenance for name, dataset in contents.datasets.items()}
        built = {
            name: kept.fingerprint for name, kept in stored.items() if kept.origin == Origin.BUILD
        }
        stale = [stage for stage in stages if built.get(stage.name) != stage.fingerprint]
        obsolete = built.keys() - {stage.name for stage in stages}
        outcomes = {stage.name: "unchanged" for stage in stages if stage not in stale}
        for name in outcomes:
            self.feedback.say(f"{name}: unchanged")
        outcomes |= dict.fromkeys(self._run(stale, contents, Origin.BUILD), "built")
        self.folder.record_study(self.study)
        for name in sorted(obsolete):
            self._remove(name)
        return outcomes | dict.fromkeys(obsolete, "removed")

    def load(self, stage: Stage) -> None:
        self._run([stage], self.writer.look(self.study), Origin.LOAD)

    def remove(self, name: str) -> None:
        self.writer.look(self.study).network(name)
        self._remove(name)

    def _run(self, stages: list[Stage], contents: Contents, origin: Origin) -> list[str]:
        """Gives the names of the stages that had something to store."""
        replaced = {stage.name for stage in stages}
        kept = [dataset for name, dataset in contents.networks.items() if name not in replaced]
        other_ids = [id for dataset in kept for id in (*dataset.sources, *dataset.targets)]
        context = Context(contents.catalog, other_ids, self.folder, self.writer.graph, self.threads)
        ready = []
        for stage in stages:
            self.feedback.say(f"{stage.name}: reading", "bold")
            report = Report(listener=self.feedback.note)
            if compute := stage.read(context, report):
                ready.append((stage, report, compute))
        if any(len(note.items) > EXAMPLES for _, report, _ in ready for note in report.notes):
            self.feedback.say(f"Full lists go to {self.folder.reports}.")
        # All of it first: storing a dataset drops those derived from it, which are still served.
        outcomes = [compute() for _, _, compute in ready]
        for (stage, report, _), outcome in zip(ready, outcomes, strict=True):
            self._store(origin, stage, report, outcome)
        return [stage.name for stage, _, _ in ready]

    def _remove(self, name: str) -> None:
        with self.writer.turn(self.study) as contents:
            self.writer.remove(contents, name)
        self.folder.report(name).unlink(missing_ok=True)
        self.feedback.say(f"{name}: removed", "bold")

    def _store(self, origin: Origin, stage: Stage, report: Report, outcome: Outcome) -> None:
        started = time.monotonic()
        content = outcome.content
        provenance = Provenance(
            stage.name,
            stage.kind,
            origin.value,
            stage.fingerprint,
            dict(zip(_short_names(stage.files), stage.checksums, strict=True)),
            {
                key: value
                for key, value in (stage.parameters | outcome.parameters).items()
                if value is not None
            },
            [str(note) for note in report.notes],
            [parent.name for parent in stage.parents],
        )
        with self.writer.turn(self.study) as contents:
            self.folder.record_study(self.study)
            dropped = self.writer.replace(contents, Dataset(provenance, content, outcome.findings))
        shutil.rmtree(self.folder.checkpoints(stage.name), ignore_errors=True)
        self.folder.report(stage.name).write_text(report_to_tsv(report), encoding="utf-8")

        if isinstance(content, Network):
            sources, targets = (content.edges[end].nunique() for end in ("source", "target"))
            size = f"{len(content.edges):,} edges from {sources:,} sources to {targets:,} targets"
        else:
            annotated = sum(gene.annotated for gene in content.genes.values())
            size = f"{annotated:,} annotated genes and {len(content.tfs or []):,} listed TFs"
        verb = "replaced by" if stage.name in dropped else "stored"
        seconds = duration(time.monotonic() - started)
        self.feedback.say(f"{stage.name}: {verb} {size} in {seconds}", "bold green")
        if stage.name == GENES:
            loaded = [n for n, d in contents.networks.items() if d.provenance.origin == Origin.LOAD]
            if loaded:
                self.feedback.say(
                    f"  {', '.join(loaded)}: kept with the ids resolved before; "
                    "load again to apply new aliases"
                )

    @property
    def feedback(self) -> Feedback:
        return self.folder.feedback


def _short_names(files: list[Path]) -> list[str]:
    """Only as much of each path as tells them apart: the rest is private to this machine."""
    paths = [path.absolute() for path in files]
    if len({path.name for path in paths}) == len(paths):
        return [path.name for path in paths]
    shared = os.path.commonpath([path.parent for path in paths])
    return [path.relative_to(shared).as_posix() for path in paths]
