"""A regulatory network, with the universe it was drawn from."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from .errors import InputError

if TYPE_CHECKING:
    from scipy import sparse


@dataclass(frozen=True, eq=False)
class Network:
    """At most one edge per source and target, sorted by both.

    `edges` has the columns `source` and `target`, then any edge properties. The two are
    categorical, and their categories are all nodes that the network *could* have had in that
    role, linked or not: the universe of every background and null. `fit` is each target's
    held-out R², where a model gave one.
    """

    edges: pd.DataFrame
    fit: pd.Series | None = None

    @classmethod
    def from_codes(
        cls,
        sources: pd.Index,
        targets: pd.Index,
        source_codes: NDArray[np.integer],
        target_codes: NDArray[np.integer],
        properties: dict[str, ArrayLike],
        fit: pd.Series | None = None,
    ) -> "Network":
        """Edge i runs from `sources[source_codes[i]]` to `targets[target_codes[i]]`."""
        columns: dict[str, Any] = {
            "source": pd.Categorical.from_codes(source_codes, pd.Index(sources, dtype=object)),
            "target": pd.Categorical.from_codes(target_codes, pd.Index(targets, dtype=object)),
        }
        edges = pd.DataFrame(columns | properties)
        if "sign" in edges:
            edges["sign"] = edges["sign"].astype("Int8")
        order = np.argsort(source_codes.astype(np.int64) * len(targets) + target_codes)
        return cls(edges.take(order).reset_index(drop=True), fit)

    @property
    def sources(self) -> pd.Index:
        return self.edges["source"].cat.categories

    @property
    def targets(self) -> pd.Index:
        return self.edges["target"].cat.categories

    @property
    def properties(self) -> list[str]:
        return list(self.edges.columns[2:])

    def codes(self) -> tuple[NDArray[np.integer], NDArray[np.integer]]:
        """Each edge's row in `sources` and column in `targets`."""
        return self.edges["source"].cat.codes.to_numpy(), self.edges["target"].cat.codes.to_numpy()

    def values(self, name: str) -> NDArray[np.float64]:
        """A numeric property of every edge, NaN where an edge, or the whole network, lacks it."""
        if name not in self.edges:
            return np.full(len(self.edges), np.nan)
        return self.edges[name].to_numpy(dtype=float, na_value=np.nan)

    def matrix(self, value: str | None = None) -> "sparse.csr_array":
        """Sources by targets: true for an edge, or its `value`, NaN where the edge has none."""
        from scipy import sparse  # A fifth of the start-up of commands that never need it.

        if value and value not in self.properties:
            raise InputError(f"These edges have no {value!r}, only: {', '.join(self.properties)}.")
        data = self.values(value) if value else np.ones(len(self.edges), dtype=bool)
        return sparse.csr_array((data, self.codes()), shape=(len(self.sources), len(self.targets)))
