"""Formats that carry their own types and labels."""

import warnings
from pathlib import Path

import pandas as pd
import pyarrow as pa

from ...analytics.errors import InputError


def read_parquet(path: Path) -> pd.DataFrame:
    """Row labels, if any, come back as the first column."""
    try:
        frame = pd.read_parquet(path)
    except (OSError, pa.ArrowException) as error:
        raise InputError(f"Cannot read {path} as Parquet. Check the path and the file.") from error
    labelled = frame.index.name is not None or not pd.api.types.is_integer_dtype(frame.index)
    return frame.rename(index=str).reset_index(allow_duplicates=True) if labelled else frame


def read_h5ad(path: Path) -> pd.DataFrame:
    """AnnData's X, with its observations' names as the first column."""
    import anndata  # Takes a second, which only this format should pay.

    try:
        with warnings.catch_warnings(action="ignore"):  # Repeated names are reported later.
            frame = anndata.read_h5ad(path).to_df()
    except (OSError, KeyError, TypeError, ValueError) as error:
        raise InputError(
            f"Cannot read {path} as AnnData ({error}). It needs the expression values in X."
        ) from error
    return frame.reset_index(allow_duplicates=True)
