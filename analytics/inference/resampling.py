"""Which samples belong together, and the random halves and control genes that respect this.

Replicates are not independent evidence. They are recognised from the data, as a *group* of one
batch's samples with nearly the same profile; a sample without such neighbours is its own group.
The *unit* that is never split between halves is the batch if there are enough, else the group.
A sample's *offset* is what all its log values share, such as the effect of a library's composition.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import cut_tree, linkage
from scipy.spatial.distance import pdist

from ..errors import InputError
from .admm import Singles
from .blocks import MIN_SAMPLES, Indices
from .cholesky import Floats

MIN_UNITS = 10
# Centring makes the samples of so small a batch mirror each other, so it is never split.
TINY_BATCH = 3
# Replicates are this much closer, in squared distance, than two samples are on average.
REPLICATE_DISTANCE = 0.25
PROFILE_GENES = 1000
# Genes that measure the samples' offsets. The median of fewer follows their regulators.
MIN_REFERENCE_GENES = 200
MAX_REFERENCE_GENES = 5000


@dataclass(frozen=True, eq=False)
class Design:
    """The usable samples' rows in the matrix; their batch, group and unit, from 0; and offsets."""

    rows: Indices
    batch: Indices
    group: Indices
    unit: Indices
    offsets: Floats

    @classmethod
    def of(cls, y: NDArray[np.floating], batches: NDArray[np.integer] | None) -> Self:
        """For `y`, samples x genes. A sample alone in its batch says nothing, and is left out."""
        batches = np.zeros(len(y), np.intp) if batches is None else np.asarray(batches)
        if batches.shape != (len(y),):
            raise ValueError(f"{len(y)} samples need as many batch codes, not {batches.shape}")
        _, batch, sizes = np.unique(batches, return_inverse=True, return_counts=True)
        if len(y) - len(sizes) < MIN_SAMPLES - 1:
            raise InputError(
                f"Centring {len(y)} samples within {len(sizes)} batches leaves the information of "
                f"{len(y) - len(sizes) + 1} samples, and inference needs {MIN_SAMPLES}. "
                "Merge batches, or leave the batch column out."
            )
        rows = np.flatnonzero(sizes[batch] > 1)
        batch, sizes = _renumber(batch[rows]), sizes[sizes > 1]
        offsets = _offsets(_at_most(MAX_REFERENCE_GENES, y)[rows], batch)
        profiles = _centre(_subtract(offsets, _at_most(PROFILE_GENES, y)[rows], batch), batch)
        cluster = np.where(sizes[batch] <= TINY_BATCH, 0, _cluster(profiles))
        group = _renumber(batch * len(rows) + cluster)
        # Unequal batches count as fewer (Kish's effective number): the large ones decide a split.
        enough_batches = len(rows) ** 2 >= MIN_UNITS * (sizes**2).sum()
        return cls(rows, batch, group, batch if enough_batches else group, offsets)

    @property
    def groups(self) -> int:
        """The number of independent samples."""
        return int(self.group.max()) + 1

    def normalise(self, columns: NDArray[np.floating]) -> Floats:
        """Usable rows less their offsets."""
        return _subtract(self.offsets, columns, self.batch)

    def standardise(self, columns: NDArray[np.floating]) -> tuple[Singles, Floats]:
        """Usable rows centred in each batch, over their standard deviations; and those."""
        centred = _centre(columns, self.batch)
        spread = centred.std(axis=0)
        return (centred / np.where(spread > 0, spread, 1)).astype(np.float32), spread

    def centre_half(self, columns: NDArray[np.floating], half: NDArray[np.bool_]) -> Floats:
        """The rows in `half`, centred among themselves in each batch."""
        return _centre(columns[half], self.batch[half])

    def half(self, random: np.random.Generator) -> NDArray[np.bool_]:
        """The samples of a random half of the units."""
        return (random.permutation(self.unit.max() + 1) % 2 == 0)[self.unit]

    def shuffled(self, y: Singles, random: np.random.Generator) -> Singles:
        """Each gene permuted within batches: its values, but no relation to anything."""
        order = np.argsort(self.batch[:, None] + random.random(y.shape), axis=0)
        shuffled = np.empty_like(y)
        shuffled[np.argsort(self.batch, kind="stable")] = np.take_along_axis(y, order, axis=0)
        return shuffled

    def flipped(self, y: Singles, random: np.random.Generator) -> Singles:
        """Each gene negated in random groups: replicates still agree, but groups do not.

        This is the wild cluster bootstrap's null (Cameron, Gelbach and Miller 2008).
        """
        signs = random.choice([-1, 1], (self.groups, y.shape[1]))
        return self.standardise(y * signs[self.group])[0]


def _renumber(codes: NDArray[np.integer]) -> Indices:
    return np.unique(codes, return_inverse=True)[1]


def _members(batch: Indices) -> Iterator[NDArray[np.bool_]]:
    return (batch == number for number in np.unique(batch))


def _centre(columns: NDArray[np.floating], batch: Indices) -> Floats:
    centred = columns.astype(np.float64)
    for members in _members(batch):
        # Subtracting a sample first makes a constant column exactly zero; its mean alone may not.
        shifted = centred[members] - centred[members.argmax()]
        centred[members] = shifted - shifted.mean(axis=0)
    return centred


def _at_most(genes: int, y: NDArray[np.floating]) -> NDArray[np.floating]:
    return y[:, :: -(-y.shape[1] // genes)]


def _measured(columns: NDArray[np.floating], batch: Indices) -> NDArray[np.bool_]:
    """False for zero, and for its log with any pseudocount: a gene's repeated lowest in a batch."""
    measured = columns != 0
    for members in _members(batch):
        values = columns[members]
        lowest = values == values.min(axis=0)
        measured[members] &= ~(lowest & (lowest.sum(axis=0) > 1))
    return measured


def _offsets(y: NDArray[np.floating], batch: Indices) -> Floats:
    """Each sample's median deviation from its batch's means: the median of ratios, on log values.

    Only genes measured in the whole batch count, and with too few of them its offsets are zero.
    """
    measured, centred, offsets = _measured(y, batch), _centre(y, batch), np.zeros(len(y))
    for members in _members(batch):
        reference = measured[members].all(axis=0)
        if reference.sum() >= MIN_REFERENCE_GENES:
            offsets[members] = np.median(centred[np.ix_(members, reference)], axis=1)
    return offsets


def _subtract(offsets: Floats, columns: NDArray[np.floating], batch: Indices) -> Floats:
    """Zeros and constant genes stay as they are, or they would all vary as one."""
    return columns - offsets[:, None] * _measured(columns, batch)


def _cluster(profiles: Floats) -> Indices:
    """Average-linkage clusters of close samples, but never fewer than MIN_UNITS."""
    distances = pdist(profiles, "sqeuclidean")
    tree = linkage(distances, "average")
    merges = np.count_nonzero(tree[:, 2] < REPLICATE_DISTANCE * distances.mean())
    return cut_tree(tree, max(len(profiles) - merges, MIN_UNITS))[:, 0]
