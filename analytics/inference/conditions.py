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
    size: int, batches: NDArray[np.integer], random: np.random.Generator
) -> NDArray[np.intp]:
    """So many samples, whatever their class. Batches come whole, as they do in a real class."""
    turn_of_batch = random.permutation(batches.max() + 1)
    return np.sort(np.argsort(turn_of_batch[batches], kind="stable")[:size])
