"""The one function that spreads work over cores."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from joblib import cpu_count
from threadpoolctl import threadpool_limits

from ..analytics.inference.blocks import Mapper
from .feedback import Feedback


def threaded_map(threads: int | None, feedback: Feedback) -> Mapper:
    """A `map` on so many threads, by default all cores. Shows progress under the work's name."""

    def run(work: Callable[[Any], Any], tasks: Sequence[Any]) -> Iterator[Any]:
        pool = ThreadPoolExecutor(threads or cpu_count())
        try:
            yield from feedback.track(
                work.__name__.replace("_", " "), pool.map(work, tasks), len(tasks)
            )
        finally:
            pool.shutdown(cancel_futures=True)

    return run


def single_threaded_blas() -> threadpool_limits:
    """Tasks already fill the cores, and BLAS rounds differently on several threads."""
    return threadpool_limits(1)
