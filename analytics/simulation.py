"""RNA-seq counts from a planted network, for the demo and for checking that it is found."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

SHARED_FACTORS = 4
NOISE_SD, BATCH_SD = 0.25, 0.5
# This share of the genes follows no TF, as many real ones do not.
UNREGULATED_SHARE = 0.3


@dataclass(frozen=True, eq=False)
class Simulation:
    """`counts` is genes by samples, TFs first. `samples` has each one's batch and condition.

    `planted` has source, target, sign, weight, and the only condition in which it acts, if any.
    """

    counts: pd.DataFrame
    tfs: list[str]
    planted: pd.DataFrame
    samples: pd.DataFrame


def simulate_study(
    *,
    tfs: int = 30,
    genes: int = 600,
    samples: int = 200,
    seed: int = 0,
    batches: int = 1,
    stress_edges: int = 0,
) -> Simulation:
    """On a log scale each regulated gene is a noisy sum of one to three correlated TFs.

    Each batch shifts every gene. The second half of the samples is under stress, and there the last
    TF drives `stress_edges` genes that otherwise follow none.
    """
    random = np.random.default_rng(seed)
    ids = np.array([f"SIM1G{10 * (number + 1):05d}" for number in range(genes)], dtype=object)
    factors = random.normal(size=(SHARED_FACTORS, samples))
    activity = random.normal(0, 0.25, (tfs, SHARED_FACTORS)) @ factors
    activity += random.normal(0, 0.8, activity.shape)

    # A few TFs are hubs.
    popularity = 1 / np.arange(2, tfs + 2)
    weights = np.zeros((genes, tfs))
    regulated = tfs + np.flatnonzero(random.random(genes - tfs) > UNREGULATED_SHARE)
    for gene in regulated:
        count = min(tfs, int(random.integers(1, 4)))
        chosen = random.choice(tfs, count, replace=False, p=popularity / popularity.sum())
        weights[gene, chosen] = random.uniform(0.4, 1, count) * random.choice([1, -1], count)
    level = weights @ activity + random.normal(0, NOISE_SD, (genes, samples))
    level[:tfs] = activity

    stressed = np.arange(samples) >= samples // 2
    induced = np.setdiff1d(np.arange(tfs, genes), regulated)[:stress_edges]
    weights[induced, -1] = 1
    level[induced] += activity[-1] * stressed
    batch = np.arange(samples) * batches // samples
    if batches > 1:
        level += random.normal(0, BATCH_SD, (genes, batches))[:, batch]

    abundance = 2 ** (level + random.normal(9, 1, (genes, 1)))
    counts = random.poisson(abundance * random.uniform(0.6, 1.6, samples))
    target, source = np.nonzero(weights)
    weight = weights[target, source]
    names = [f"sample{number + 1}" for number in range(samples)]
    return Simulation(
        pd.DataFrame(counts, index=ids, columns=names),
        ids[:tfs].tolist(),
        pd.DataFrame(
            {"source": ids[source], "target": ids[target], "sign": np.sign(weight).astype(int)}
            | {"weight": weight, "condition": np.where(np.isin(target, induced), "stress", "")}
        ),
        pd.DataFrame(
            {
                "sample": names,
                "batch": batch + 1,
                "condition": np.where(stressed, "stress", "control"),
            }
        ),
    )
