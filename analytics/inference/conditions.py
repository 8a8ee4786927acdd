"""Networks for one class of samples, and what to judge them against."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ..network import Network

# A class gets a network without being asked for from this many samples on.
ENOUGH_SAMPLES = 20


def cap_density(network: Network, density: float) -> Network:
    """Keep the best edges, up to this share of all sources times all targets."""
    limit = round(density * len(network.sources) * len(network.targets))
    best = np.argsort(-network.values("score"), kind="stable")[:limit]
    return replace(network, edges=network.edges.take(np.sort(best)).reset_index(drop=True))


def random_samples(
    like: NDArray[np.intp], batches: NDArray[np.integer], random: np.random.Generator
) -> NDArray[np.intp]:
    """As many samples as `like`, whatever their class, and spread over batches in the same way.

    The largest share chooses first among the batches that can hold it, so there is always one.
    """
    room, chosen = np.bincount(batches), []
    shares = np.sort(np.unique(batches[like], return_counts=True)[1])[::-1]
    for share in shares:
        batch = random.choice(np.flatnonzero(room >= share))
        room[batch] = 0
        chosen.append(random.choice(np.flatnonzero(batches == batch), share, replace=False))
    return np.sort(np.concatenate(chosen))
