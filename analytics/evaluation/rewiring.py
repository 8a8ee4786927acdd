"""Random networks in which every source and every target keeps its degree."""

from collections.abc import Iterator

import numpy as np
from numba import njit
from numpy.typing import NDArray

# Switches tried for each edge: to forget the real network, then between two draws.
FIRST_SWITCHES, LATER_SWITCHES = 10, 3


def rewirings(
    keys: NDArray[np.int64], width: int, barred: NDArray[np.intp], count: int, seed: int
) -> Iterator[NDArray[np.int64]]:
    """Edge i keeps its source and changes its target. Keys are `source * width + target`.

    Two edges at a time trade targets, unless that would double an edge or give a source its
    `barred` target.
    """
    random = np.random.default_rng(seed)
    sources, targets = np.divmod(keys, width)
    present = np.zeros(len(barred) * width // 8 + 1, np.uint8)
    np.bitwise_or.at(present, keys >> 3, (1 << (keys & 7)).astype(np.uint8))
    for draw in range(count):
        for _ in range(LATER_SWITCHES if draw else FIRST_SWITCHES):
            _switch(
                sources, targets, random.integers(len(keys), size=len(keys)), width, barred, present
            )
        yield sources * width + targets


@njit(cache=True, nogil=True)
def _switch(
    sources: NDArray,
    targets: NDArray,
    partners: NDArray,
    width: int,
    barred: NDArray,
    present: NDArray,
) -> None:
    for one, other in enumerate(partners):
        a, b, x, y = sources[one], sources[other], targets[one], targets[other]
        ay, bx = a * width + y, b * width + x
        taken = (present[ay >> 3] >> (ay & 7) | present[bx >> 3] >> (bx & 7)) & 1
        if not taken and barred[a] != y and barred[b] != x:
            for key in (ay, bx, a * width + x, b * width + y):
                present[key >> 3] ^= 1 << (key & 7)
            targets[one], targets[other] = y, x
