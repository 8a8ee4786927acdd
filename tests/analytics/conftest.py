import numpy as np
import pandas as pd
import pytest

from regulome.analytics.network import Network


@pytest.fixture
def random_network():
    """Sources are the first genes. Scores come in few values, so that there are ties."""

    def random_network(seed, sources=12, targets=40, density=0.15, first_target=0):
        random = np.random.default_rng(seed)
        ids = pd.Index([f"g{n:04d}" for n in range(max(sources, first_target + targets))])
        hubs = random.exponential(density, (sources, 1))
        rows, columns = np.nonzero(random.random((sources, targets)) < hubs)
        properties = {
            "sign": random.choice([1, -1, np.nan], len(rows)),
            "score": random.integers(1, 9, len(rows)).astype(float),
        }
        return Network.from_codes(
            ids[:sources], ids[first_target : first_target + targets], rows, columns, properties
        )

    return random_network
