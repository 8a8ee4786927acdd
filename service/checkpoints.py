"""Keep finished blocks of work on disk, so that an interrupted run goes on where it stopped."""

import uuid
import zipfile
from collections.abc import Callable, Sequence
from functools import wraps
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from ..analytics.inference.blocks import Mapper
from .feedback import Feedback


def resumable(map: Mapper, folder: Path, feedback: Feedback) -> Mapper:
    """A `map` that saves every result that is an array or a tuple of arrays.

    A result is known by its place in the sequence of calls, so `folder` must belong to one
    deterministic computation. Other results are set-up, and are made again.
    """
    calls = count()

    def run(work: Callable[[Any], Any], tasks: Sequence[Any]) -> list[Any]:
        call = next(calls)
        paths = [folder / f"{call}-{work.__name__}-{at}.npz" for at in range(len(tasks))]
        results = [_load(path) for path in paths]
        missing = [at for at, result in enumerate(results) if result is None]
        if done := len(tasks) - len(missing):
            feedback.note(f"resuming: {done} of {len(tasks)} blocks were already done")

        @wraps(work)
        def work_and_save(at: int) -> Any:
            result = work(tasks[at])
            _save(result, paths[at])
            return result

        for at, result in zip(missing, map(work_and_save, missing), strict=True):
            results[at] = result
        return results

    return run


def _save(result: Any, path: Path) -> None:
    is_whole = isinstance(result, np.ndarray)
    if is_whole or (type(result) is tuple and all(isinstance(p, np.ndarray) for p in result)):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        draft = path.with_name(f"{uuid.uuid4().hex}.npz")
        np.savez(draft, whole=result) if is_whole else np.savez(draft, *result)
        draft.replace(path)


def _load(path: Path) -> Any:
    """None if the block is missing, or was damaged by a power cut."""
    try:
        with np.load(path) as saved:
            return saved["whole"] if "whole" in saved else tuple(saved.values())
    except (OSError, ValueError, EOFError, zipfile.BadZipFile):
        return None
