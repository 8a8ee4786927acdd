"""Expression data that was read and found usable, before the long work starts."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ...analytics.choices import Method
from ...analytics.expression import Expression
from ...analytics.inference.blocks import Regression
from ...analytics.inference.paper import check_folds
from ...analytics.inference.resampling import Design
from ...loaders.matrix import read_expression
from ...loaders.report import Report, examples
from ...loaders.resolver import Resolver
from ...loaders.samples import SampleTable
from ...loaders.study import ExpressionSection, InferenceSection


@dataclass(frozen=True, eq=False)
class Job:
    """One network to infer."""

    problem: Regression
    batches: NDArray[np.intp] | None
    options: InferenceSection


@dataclass(frozen=True, eq=False)
class Inputs:
    """`batches` and `conditions` have an entry for each sample."""

    expression: Expression
    tfs: list[str]
    batches: NDArray[np.intp] | None = None
    conditions: NDArray[np.object_] | None = None

    @classmethod
    def read(
        cls, section: ExpressionSection, tfs: list[str], resolver: Resolver, report: Report
    ) -> "Inputs":
        table = section.samples and SampleTable.read(section.samples, section.roles, report)
        expression, tfs = read_expression(section.matrix, resolver, tfs, report, section.values)
        if not table:
            return cls(expression, tfs)
        rows = table.rows_of(expression.matrix.columns.tolist(), report)
        if not section.batch:
            report.say(
                "no batch is centred, and hidden batches become false edges; "
                f"if one of {examples(table.header, 8)} is a batch, name it"
            )
        return cls(
            expression,
            tfs,
            table.batches(rows) if section.batch else None,
            table.values("condition")[rows] if section.condition else None,
        )

    def job(
        self, options: InferenceSection, report: Report, samples: NDArray[np.intp] | None = None
    ) -> Job:
        """On all samples, or on these. Raises what the method would, but now."""
        matrix, batches = self.expression.matrix, self.batches
        if samples is not None:
            matrix = self.expression.subset(samples)
            batches = None if batches is None else batches[samples]
            # Subjects sampled once in each class are batches only across classes.
            if batches is not None and len(set(batches)) == len(batches):
                batches = None
            report.count(
                "genes that are not expressed or do not vary in these samples, left out",
                self.expression.matrix.index.difference(matrix.index),
            )
        problem = Regression.of(matrix, self.tfs)
        report.count(
            "targets whose only candidate regulator is themselves, skipped",
            matrix.index.difference(problem.genes),
        )
        if options.method == Method.PAPER:
            check_folds(problem, options.penalty, options.folds)
            if batches is not None:
                report.say("the paper method does not use batches")
            return Job(problem, None, options)

        design = Design.of(problem.y, batches)
        report.count("samples alone in their batch, left out", matrix.columns.delete(design.rows))
        where = f" in {design.batch.max() + 1} batches" if design.batch.any() else ""
        report.say(f"{len(design.rows):,} samples{where}, of which {design.groups:,} are distinct")
        if "folds" in options.model_fields_set:
            report.say("the stable method has no folds: it resamples halves")
        return Job(problem, batches, options)
