"""From a matrix file to an inferred network, for the build and for `regulome infer` alike."""

from dataclasses import dataclass
from typing import Any

from ..analytics.choices import Values
from ..analytics.genes import Catalog
from ..analytics.inference.blocks import Regression
from ..analytics.inference.paper import check_folds, infer_paper
from ..analytics.network import Network
from ..loaders.matrix import read_expression
from ..loaders.report import Report
from ..loaders.resolver import Resolver
from ..loaders.study import ExpressionSection, InferenceSection
from .feedback import Feedback
from .threads import single_threaded_blas, threaded_map


@dataclass(frozen=True, eq=False)
class Inference:
    """Inputs that were read and found usable, before the long work starts."""

    problem: Regression
    values: Values
    options: InferenceSection

    @classmethod
    def read(
        cls,
        inputs: ExpressionSection,
        options: InferenceSection,
        catalog: Catalog,
        resolver: Resolver,
        report: Report,
    ) -> "Inference":
        expression, tfs = read_expression(
            inputs.matrix, resolver, catalog.tfs or [], report, inputs.values
        )
        problem = Regression.of(expression.matrix, tfs)
        check_folds(problem, options.penalty, options.folds)
        report.count(
            "targets whose only candidate regulator is themselves, skipped",
            expression.matrix.index.difference(problem.genes),
        )
        return cls(problem, expression.values, options)

    def run(
        self, threads: int | None, report: Report, feedback: Feedback
    ) -> tuple[Network, dict[str, Any]]:
        """The network, and what was detected or chosen on the way."""
        options = self.options
        with single_threaded_blas():
            result = infer_paper(
                self.problem,
                penalty=options.penalty,
                folds=options.folds,
                cutoff=options.cutoff,
                seed=options.seed,
                map=threaded_map(threads, feedback),
            )
        if result.penalty_r2:
            tried = ", ".join(f"{p:g}: {r2:.3f}" for p, r2 in result.penalty_r2.items())
            report.say(f"penalty: {result.penalty:g}, by mean held-out R2 ({tried})")
        if result.r2 is not None:
            kept = result.r2[result.network.targets]
            report.say(
                f"held-out R2: median {result.r2.median():.2f}, lowest kept {kept.min():.2f}"
            )
            report.count(
                "genes in the worst-fitting quarter, left out", result.r2.index.drop(kept.index)
            )
        return result.network, {"values": str(self.values), "penalty": result.penalty}
