"""Bring any expression matrix to one log scale, with no gaps and no uninformative genes."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .choices import Values
from .errors import InputError

# 2^25 is 33 million: no logged abundance gets there, and every unlogged matrix passes it.
LARGEST_LOG_VALUE = 25
# A z-score among thousands of samples can be larger.
LARGEST_SCALED_VALUE = 200
# Reads that map to one gene stay whole in salmon's counts; scaling leaves almost none whole.
WHOLE_SHARE_OF_COUNTS = 0.25
# TPM and FPKM total about a million a sample, and normalising evens out the depth.
LIBRARY_TOTAL = 3e6
DEPTH_SPREAD = 2
PROBE_GENES = 5000
QUIET_SHARE = 0.9
MISSING_SHARE = 0.5

TRANSFORMS = {
    Values.COUNTS: "log2(CPM + 1)",
    Values.LINEAR: "log2(x + 1)",
    Values.LOG: "no transform",
}


@dataclass(frozen=True, eq=False)
class Expression:
    """`matrix` is genes by samples. `changes` lists the genes or samples that each rule touched."""

    matrix: pd.DataFrame
    values: Values
    changes: dict[str, list[str]]

    def subset(self, samples: NDArray[np.intp]) -> pd.DataFrame:
        """These columns, for the genes that are expressed and vary in them."""
        matrix = self.matrix.iloc[:, samples]
        data = matrix.to_numpy()
        # log2(x + 1) is under 1 just where x is.
        quiet = (data < 1).mean(axis=1) >= QUIET_SHARE if self.values is not Values.LOG else False
        return matrix[(np.ptp(data, axis=1) > 0) & ~np.asarray(quiet)]


def detect_values(data: NDArray[np.floating]) -> Values:
    """Tell counts from TPM-like values from logged or scaled ones. NaN is a missing value."""
    if (data < 0).any():
        return Values.LOG
    probe = data[:: max(1, len(data) // PROBE_GENES)]
    positive = probe[probe > 0]
    whole_share = np.mean(positive == np.floor(positive)) if positive.size else 1
    if whole_share < 1 and np.nanmax(data) <= LARGEST_LOG_VALUE:
        return Values.LOG
    if whole_share >= WHOLE_SHARE_OF_COUNTS:
        return Values.COUNTS
    is_deep = np.median(np.nansum(data, axis=0)) > LIBRARY_TOTAL
    return Values.COUNTS if is_deep and _depth_spread(probe) > DEPTH_SPREAD else Values.LINEAR


def _depth_spread(data: NDArray[np.floating]) -> float:
    """The deepest sample over the shallowest, by median of ratios as in DESeq."""
    logs = np.log(data[(data > 0).all(axis=1)])
    if not len(logs):
        return 1
    return float(np.exp(np.ptp(np.median(logs - logs.mean(axis=1, keepdims=True), axis=0))))


def prepare_expression(matrix: pd.DataFrame, values: Values | None = None) -> Expression:
    """Log a genes-by-samples matrix exactly once, and drop what no model can use.

    Counts become log2(CPM + 1) and linear values log2(x + 1); of both, genes under 1 in 90% of
    the samples go. Then genes missing in over half of the samples go, other gaps get the gene's
    mean, and constant genes go. Genes come back sorted, so row order never affects a result.
    """
    data = matrix.to_numpy(dtype=np.float64, copy=True)
    data[np.isinf(data)] = np.nan
    if not values and (data < 0).any() and np.nanmax(data) > LARGEST_SCALED_VALUE:
        gene, sample = np.argwhere(data < 0)[0]
        raise InputError(
            f"Values of up to {np.nanmax(data):,.0f} are not logged, yet {matrix.index[gene]} is "
            f"negative in {matrix.columns[sample]}. Correct that, or set values to log to use "
            "them as they are."
        )
    values = Values(values) if values else detect_values(data)
    if values is not Values.LOG and (data < 0).any():
        raise InputError(
            f"The matrix has negative numbers, so its values are not {values}. "
            "Set values to log, or leave it to be detected."
        )
    changes: dict[str, list[str]] = {}

    empty = ((data > 0) | (data < 0)).sum(axis=0) == 0
    changes["samples without any value, left out"] = matrix.columns[empty].tolist()
    if empty.all():
        raise InputError("The matrix holds only zeros and empty cells. Check that it is complete.")
    data, genes = (data[:, ~empty] if empty.any() else data), matrix.index

    if genes.has_duplicates:
        repeated = genes[genes.duplicated()].unique().tolist()
        if values is not Values.COUNTS:
            raise InputError(
                f"{len(repeated):,} genes are on several rows ({', '.join(repeated[:5])}), perhaps "
                "as isoforms, and "
                f"only counts can be summed, not {values} values. Give one row per gene."
            )
        changes["genes on several rows, summed"] = repeated
        summed = pd.DataFrame(data, index=genes).groupby(level=0).sum(min_count=1)
        data, genes = summed.to_numpy(copy=True), summed.index

    keep = np.ones(len(genes), dtype=bool)

    def leave_out(reason: str, unusable: NDArray[np.bool_]) -> None:
        changes[f"genes {reason}, left out"] = genes[keep & unusable].tolist()
        keep[unusable] = False

    missing = np.isnan(data)
    leave_out("missing in over half of the samples", missing.mean(axis=1) > MISSING_SHARE)
    # Before scaling too: a constant count would vary with nothing but the library size.
    leave_out("with one constant value", np.fmax.reduce(data, 1) == np.fmin.reduce(data, 1))
    if values is Values.COUNTS:
        data *= 1e6 / np.nansum(data, axis=0)
    if values is not Values.LOG:
        quiet = (data < 1).sum(axis=1) >= QUIET_SHARE * (~missing).sum(axis=1)
        leave_out("under 1 in 90% of the samples", quiet)
        data += 1
        np.log2(data, out=data)

    gapped = keep & missing.any(axis=1)
    changes["genes whose gaps were filled with their mean"] = genes[gapped].tolist()
    means = np.nanmean(data[gapped], axis=1, keepdims=True)
    data[gapped] = np.where(missing[gapped], means, data[gapped])

    prepared = pd.DataFrame(data.astype(np.float32), index=genes, columns=matrix.columns[~empty])
    return Expression(prepared[keep].sort_index(), values, changes)
