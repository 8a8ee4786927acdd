"""Run an inference on all cores, resumably."""

import hashlib
from importlib.metadata import version
from pathlib import Path

import numpy as np

from ...analytics.choices import Method
from ...analytics.inference.paper import infer_paper
from ...analytics.inference.stable import infer_stable
from ...analytics.network import Network
from ...loaders.report import Report
from ..checkpoints import resumable
from ..feedback import Feedback
from ..threads import single_threaded_blas, threaded_map
from .findings import Findings
from .inputs import Job

POOR_FIT = 0.05


def checkpoint_name(job: Job) -> str:
    """The same for two jobs only if all their blocks would be the same."""
    problem = job.problem
    digest = hashlib.sha256(
        f"{version('regulome')} {job.options.options()} {problem.y.shape}".encode()
    )
    for array in (
        problem.x.T,
        problem.y.T,
        problem.own,
        [] if job.batches is None else job.batches,
    ):
        digest.update(np.ascontiguousarray(array).data)
    return digest.hexdigest()[:32]


def run_job(
    job: Job, checkpoints: Path, threads: int | None, report: Report, feedback: Feedback
) -> tuple[Network, Findings]:
    """Finished blocks go below `checkpoints`, which the caller removes once the result is safe."""
    problem, options = job.problem, job.options
    map = resumable(threaded_map(threads, feedback), checkpoints / checkpoint_name(job), feedback)
    with single_threaded_blas():
        if options.method == Method.STABLE:
            network = infer_stable(problem, batches=job.batches, seed=options.seed, map=map)
            r2, curve = network.fit, {}
        else:
            keys = {"penalty", "folds", "cutoff", "seed"}
            result = infer_paper(problem, **options.model_dump(include=keys), map=map)
            network, r2, curve = result.network, result.r2, result.penalty_r2

    if curve:
        tried = ", ".join(f"{penalty:g}: {mean:.3f}" for penalty, mean in curve.items())
        report.say(f"penalty: {max(curve, key=curve.__getitem__):g}, by mean held-out R2 ({tried})")
    if r2 is not None:
        report.say(f"held-out R2: median {r2.median():.2f}")
        if r2.median() < POOR_FIT:
            report.say("the TFs hardly predict held-out samples, so treat the edges with caution")
        report.count("genes in the worst-fitting quarter, left out", r2.index.drop(network.targets))
    if network.edges.empty:
        report.say("no edge passed; more, or more varied, samples would help")
    return network, Findings.of(problem.genes, problem.y, r2, curve)
