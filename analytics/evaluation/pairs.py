"""The pairs that two networks both tested. Only there does a missing edge mean anything."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..errors import InputError
from ..network import Network


@dataclass(frozen=True, eq=False)
class SharedPairs:
    """Sources by targets, less each gene paired with itself, which inference never tests.

    A pair's key is `row * len(targets) + column`.
    """

    sources: pd.Index
    targets: pd.Index

    @classmethod
    def of(cls, one: Network, other: Network) -> "SharedPairs":
        pairs = cls(
            one.sources.intersection(other.sources), one.targets.intersection(other.targets)
        )
        if not len(pairs):
            raise InputError(
                f"The two networks tested no pair in common ({len(pairs.sources)} shared sources, "
                f"{len(pairs.targets)} shared targets). Compare networks on the same genes."
            )
        return pairs

    def __len__(self) -> int:
        return len(self.sources) * len(self.targets) - int((self.own_columns() >= 0).sum())

    def own_columns(self) -> NDArray[np.intp]:
        """Each source's column as a target, or -1."""
        return self.targets.get_indexer(self.sources)

    def locate(self, network: Network) -> tuple[NDArray[np.intp], NDArray[np.int64]]:
        """The positions of the network's edges that lie on these pairs, and their keys, by key."""
        source_codes, target_codes = network.codes()
        rows = self.sources.get_indexer(network.sources)[source_codes]
        columns = self.targets.get_indexer(network.targets)[target_codes]
        inside = np.flatnonzero(
            (rows >= 0) & (columns >= 0) & (self.own_columns()[rows] != columns)
        )
        keys = rows[inside].astype(np.int64) * len(self.targets) + columns[inside]
        order = np.argsort(keys, kind="stable")
        return inside[order], keys[order]
