"""What one network has that another lacks."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..network import Network
from .pairs import SharedPairs

CHANGES = ["shared", "gained", "lost"]
DIFFERENCES = ["gained", "lost", "sign_flips"]


@dataclass(frozen=True, eq=False)
class Comparison:
    """A network against a reference, on the pairs that both tested.

    `edges` has source, target, change, sign and reference_sign. An edge is *gained* if the
    reference lacks it, *lost* if only the reference has it. `untestable` counts each side's others.
    """

    edges: pd.DataFrame
    pairs: int
    untestable: tuple[int, int]

    def by_source(self) -> pd.DataFrame:
        """Counts for each source with an edge, most changed first. Sign flips are also shared."""
        edges = self.edges
        flags = {change: edges["change"] == change for change in CHANGES}
        flags["sign_flips"] = (edges["sign"] * edges["reference_sign"]).fillna(0) < 0
        counts = pd.DataFrame(flags).groupby(edges["source"], observed=True).sum().astype(int)
        counts["jaccard"] = counts["shared"] / counts[CHANGES].sum(axis=1)
        changed = counts[DIFFERENCES].sum(axis=1)
        return counts.iloc[np.argsort(-changed.to_numpy(), kind="stable")]


def compare(network: Network, reference: Network) -> Comparison:
    pairs = SharedPairs.of(network, reference)
    (ours, our_keys), (theirs, their_keys) = pairs.locate(network), pairs.locate(reference)
    signs = pd.merge(
        pd.DataFrame({"key": our_keys, "sign": network.values("sign")[ours]}),
        pd.DataFrame({"key": their_keys, "reference_sign": reference.values("sign")[theirs]}),
        how="outer",
        indicator="change",
    )
    rows, columns = np.divmod(signs["key"].to_numpy(), len(pairs.targets))
    names = dict(zip(["both", "left_only", "right_only"], CHANGES, strict=True))
    edges = pd.DataFrame(
        {
            "source": pd.Categorical.from_codes(rows, pairs.sources),
            "target": pd.Categorical.from_codes(columns, pairs.targets),
            "change": signs["change"].cat.rename_categories(names),
            "sign": signs["sign"].astype("Int8"),
            "reference_sign": signs["reference_sign"].astype("Int8"),
        }
    )
    untestable = len(network.edges) - len(ours), len(reference.edges) - len(theirs)
    return Comparison(edges, len(pairs), untestable)
