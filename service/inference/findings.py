"""What an inference learns besides its edges, kept with the network as JSON."""

from dataclasses import asdict, dataclass, field

import numpy as np
import orjson
import pandas as pd

INFERRED = "inferred"


@dataclass(frozen=True)
class Findings:
    """`mean`, `dispersion` and `r2` follow `genes`, which has those dropped for their fit too.

    For a condition, `by_chance` has each TF's mean number of edges that a network of as many random
    samples gains, loses and flips against the global network.
    """

    genes: list[str] = field(default_factory=list)
    mean: list[float] = field(default_factory=list)
    dispersion: list[float | None] = field(default_factory=list)
    r2: list[float] = field(default_factory=list)
    r2_by_penalty: list[tuple[float, float]] = field(default_factory=list)
    by_chance: dict[str, dict[str, float]] | None = None

    @classmethod
    def of(
        cls, genes: pd.Index, y: np.ndarray, r2: pd.Series | None, curve: dict[float, float]
    ) -> "Findings":
        """From `y`, samples by genes. Dispersion is sd / sqrt(mean), on the log scale."""
        mean = y.mean(axis=0, dtype=np.float64)
        dispersion = y.std(axis=0, ddof=1, dtype=np.float64) / np.sqrt(
            np.where(mean > 0, mean, np.nan)
        )
        return cls(
            genes.tolist(),
            mean.round(4).tolist(),
            dispersion.round(4).tolist(),
            [] if r2 is None else r2[genes].round(4).tolist(),
            list(curve.items()),
        )

    @classmethod
    def from_json(cls, text: str) -> "Findings":
        return cls(**orjson.loads(text))

    def to_json(self) -> str:
        return orjson.dumps(asdict(self)).decode()

    def expression(self) -> pd.DataFrame:
        columns = {"mean": self.mean, "dispersion": self.dispersion}
        return pd.DataFrame(columns, index=pd.Index(self.genes, dtype=object), dtype=float)
