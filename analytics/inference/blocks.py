"""Split the regression of every gene on the TFs into blocks that can run anywhere, in any order."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..errors import InputError
from .lasso import BLOCK_GENES

MIN_SAMPLES = 10

# Called like the built-in `map`, which is the default wherever one is taken.
Mapper = Callable[[Callable[[Any], Any], Sequence[Any]], Iterable[Any]]
Indices = NDArray[np.intp]


@dataclass(frozen=True, eq=False)
class Regression:
    """`x` is samples by TFs and `y` samples by genes. `own[g]` is gene g's column in x, or -1."""

    tfs: pd.Index
    genes: pd.Index
    x: NDArray[np.floating]
    y: NDArray[np.floating]
    own: Indices

    @classmethod
    def of(cls, matrix: pd.DataFrame, tfs: Iterable[str]) -> "Regression":
        """From genes by samples. A lone TF is no target: its only candidate is itself."""
        sources = matrix.index[matrix.index.isin(list(tfs))]
        genes = matrix.index.drop(sources) if len(sources) == 1 else matrix.index
        if matrix.shape[1] < MIN_SAMPLES:
            raise InputError(
                f"Inference needs at least {MIN_SAMPLES} samples, and there are "
                f"{matrix.shape[1]}. Add samples."
            )
        if sources.empty or genes.empty:
            raise InputError(
                "Inference needs a TF and another gene that are expressed and vary; "
                f"{len(sources)} TFs and {len(matrix) - len(sources)} other genes are left. "
                "Check the TF list, and that the values were taken for what they are."
            )
        x, y = (matrix.loc[ids].to_numpy().T for ids in (sources, genes))
        return cls(sources, genes, x, y, sources.get_indexer(genes))


def gene_blocks(genes: Indices) -> list[Indices]:
    """The split depends on the genes alone, so the number of threads never changes a result."""
    return np.array_split(genes, -(-len(genes) // BLOCK_GENES))
