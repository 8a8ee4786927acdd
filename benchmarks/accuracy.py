"""Accuracy and stability of the default method: python -m benchmarks.accuracy DATA_DIR [parts]

atrm      the whole Arabidopsis matrix against ATRM's literature edges
dream4    three simulated networks, beside a GENIE3-style random forest
overlap   edges shared by two seeds, and by two disjoint halves of the studies
subsets   data sets of the size that one laboratory has
shuffles  the same sizes with each gene permuted on its own, where every edge is false

The last three fit a sample of the genes, on all TFs. Only published edges ever count.
"""

import argparse
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from time import process_time

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.ensemble import RandomForestRegressor

from benchmarks.data import real_expression
from regulome.analytics.evaluation.accuracy import evaluate
from regulome.analytics.inference.blocks import Mapper, Regression
from regulome.analytics.inference.stable import infer_stable
from regulome.analytics.network import Network
from regulome.service.feedback import Feedback
from regulome.service.threads import single_threaded_blas, threaded_map

SAMPLED_GENES = 1000
TREES = 500
DREAM_SEEDS = 5
STUDIES = ("GSE52806", "Cassan2023", "Finkel2019_soilP", "DiurnalDevelopmental", "Cortijo2018")
CONDITIONS = ("abiotic_stress", "hormone", "diurnal_clock")
SHUFFLED_SIZES = (10, 20, 50, 100, 200)
PAIR = ["source", "target"]

Row = dict[str, object]


def measure(metric: str, network: Network, gold: Network) -> float:
    """As `regulome evaluate` reports it."""
    value = evaluate(network, gold, nulls=0).metrics[metric].value
    return np.nan if value is None else value


def _network_of(problem: Regression, edges: pd.DataFrame) -> Network:
    """These edges, among all pairs that the regression tests."""
    source = problem.tfs.get_indexer(edges["source"])
    target = problem.genes.get_indexer(edges["target"])
    properties: dict[str, ArrayLike] = {name: edges[name].to_numpy() for name in edges.columns[2:]}
    return Network.from_codes(problem.tfs, problem.genes, source, target, properties)


@dataclass(frozen=True)
class Bench:
    data: Path
    map: Mapper

    @cached_property
    def expression(self) -> tuple[pd.DataFrame, list[str]]:
        return real_expression(self.data)

    @cached_property
    def real(self) -> Regression:
        return Regression.of(*self.expression)

    @cached_property
    def samples(self) -> pd.DataFrame:
        """In the order of the matrix's columns."""
        table = pd.read_csv(self.data / "arabidopsis/samples.tsv", sep="\t", index_col="sample")
        return table.loc[self.expression[0].columns]

    @cached_property
    def studies(self) -> NDArray[np.intp]:
        return pd.factorize(self.samples["study"])[0]

    @cached_property
    def gold(self) -> pd.DataFrame:
        """ATRM's edges that the matrix could show."""
        table = pd.read_csv(self.data / "formats/Regulations_in_ATRM.csv", usecols=[0, 1])
        table = table.set_axis(PAIR, axis=1).apply(lambda ids: ids.str.strip().str.upper())
        source, target = table["source"], table["target"]
        testable = source.isin(self.real.tfs) & target.isin(self.real.genes) & (source != target)
        return table[testable].drop_duplicates()

    @cached_property
    def sampled(self) -> pd.Index:
        order = np.random.default_rng(0).permutation(len(self.real.genes))
        return self.real.genes[order[:SAMPLED_GENES]]

    def top_five_hits(self, network: Network, gold: pd.DataFrame) -> str:
        return f"{measure('top_5_hits', network, _network_of(self.real, gold)):g}"

    def subset(self, rows: NDArray, genes: Iterable[str]) -> Regression:
        real, kept = self.real, self.real.genes.isin(genes)
        y = real.y[:, kept][rows]
        return Regression(real.tfs, real.genes[kept], real.x[rows], y, real.own[kept])

    def infer(
        self, problem: Regression, batches: NDArray | None = None, seed: int = 0
    ) -> tuple[Network, float]:
        """The network, and the CPU seconds it took."""
        started = process_time()
        network = infer_stable(problem, batches=batches, seed=seed, map=self.map)
        return network, process_time() - started


def _median_r2(network: Network) -> str:
    return "" if network.fit is None else f"{network.fit.median():.2f}"


def atrm(bench: Bench) -> Iterator[Row]:
    """Every second TF by id was used to choose the method; the others were not."""
    gold = bench.gold
    tuning = gold["source"].isin(sorted(set(gold["source"]))[::2])
    network, seconds = bench.infer(bench.real, bench.studies)
    yield {
        "edges": f"{len(network.edges):,}",
        **{
            f"top five, {name}": f"{bench.top_five_hits(network, part)} of {len(part):,}"
            for name, part in [("tuning", gold[tuning]), ("held out", gold[~tuning]), ("all", gold)]
        },
        "median R2": _median_r2(network),
        "median stability": f"{network.edges['stability'].median():.2f}",
        "CPU ms a gene": f"{1000 * seconds / len(network.targets):.1f}",
    }


def _forest(problem: Regression, map: Mapper) -> Network:
    """Every gene must be a TF."""
    x = problem.x

    def grow_forests(gene: int) -> NDArray:
        forest = RandomForestRegressor(TREES, max_features="sqrt", random_state=gene)
        forest.fit(np.delete(x, gene, axis=1), x[:, gene] / x[:, gene].std())
        return np.insert(forest.feature_importances_, gene, 0)

    scores = np.column_stack(list(map(grow_forests, range(x.shape[1]))))
    source, target = np.nonzero(scores)
    return Network.from_codes(
        problem.tfs, problem.genes, source, target, {"score": scores[source, target]}
    )


def dream4(bench: Bench) -> Iterator[Row]:
    """AUPR. The forest ranks all 9,900 pairs."""
    results: dict[str, list[tuple[float, int]]] = {}
    for number in (1, 2, 3):
        folder = bench.data / "dream4"
        matrix = pd.read_csv(folder / f"insilico_size100_{number}_multifactorial.tsv", sep="\t").T
        pairs = pd.read_csv(
            folder / f"DREAM4_GoldStandard_InSilico_Size100_multifactorial_{number}.tsv",
            sep="\t",
            names=[*PAIR, "true"],
        )
        problem = Regression.of(matrix, matrix.index)
        gold = _network_of(problem, pairs.loc[pairs["true"] == 1, PAIR])
        methods = {f"forest, {TREES} trees": _forest(problem, bench.map)}
        for seed in range(DREAM_SEEDS):
            methods[f"stable, seed {seed}"] = bench.infer(problem, seed=seed)[0]
        for name, network in methods.items():
            area = measure("aupr", network, gold)
            results.setdefault(name, []).append((area, len(network.edges)))
    for name, result in results.items():
        areas, edges = zip(*result, strict=True)
        yield {
            "method": name,
            **{f"network {number}": f"{area:.3f}" for number, area in enumerate(areas, 1)},
            "mean": f"{np.mean(areas):.3f}",
            "edges": " / ".join(f"{count:,}" for count in edges),
        }


def overlap(bench: Bench) -> Iterator[Row]:
    """On sampled genes. Shares are of the first network's edges."""

    def edges(rows: NDArray[np.bool_], seed: int) -> pd.DataFrame:
        return bench.infer(bench.subset(rows, bench.sampled), bench.studies[rows], seed)[0].edges

    everything, even = bench.studies >= 0, bench.studies % 2 == 0
    for name, (first, second) in {
        "two seeds": (edges(everything, 0), edges(everything, 1)),
        "disjoint halves of the studies": (edges(even, 0), edges(~even, 0)),
    }.items():
        shared = first.merge(second, on=PAIR, suffixes=("", "_second"))
        stable_share = (shared["stability"] >= 0.5).sum() / (first["stability"] >= 0.5).sum()
        yield {
            "between": name,
            "edges": f"{len(first):,} / {len(second):,}",
            "shared": f"{len(shared) / len(first):.1%}",
            "Jaccard": f"{len(shared) / (len(first) + len(second) - len(shared)):.2f}",
            "shared at stability >= 0.5": f"{stable_share:.1%}",
            "same sign": f"{(shared['sign'] == shared['sign_second']).mean():.1%}",
        }


def subsets(bench: Bench) -> Iterator[Row]:
    """On sampled genes and ATRM's targets."""
    samples, genes = bench.samples, bench.sampled.union(pd.Index(bench.gold["target"].unique()))
    cases = [(name, samples["study"] == name, False) for name in STUDIES] + [
        (name, samples["condition_class"] == name, batched)
        for name in CONDITIONS
        for batched in (True, False)
    ]
    for name, chosen, batched in cases:
        rows = np.flatnonzero(chosen)
        batches = bench.studies[rows] if batched else None
        network, _ = bench.infer(bench.subset(rows, genes), batches)
        sampled_edges = network.edges["target"].isin(bench.sampled).sum()
        yield {
            "data": name,
            "samples": len(rows),
            "batches given": 0 if batches is None else len(set(batches)),
            "edges a gene": f"{sampled_edges / SAMPLED_GENES:.1f}",
            "ATRM top five": bench.top_five_hits(network, bench.gold),
            "median R2": _median_r2(network),
            "median stability": f"{network.edges['stability'].median():.2f}",
        }


def shuffles(bench: Bench) -> Iterator[Row]:
    """On sampled genes, and random samples."""
    random, total = np.random.default_rng(0), len(bench.studies)
    for size, batched in [*((size, False) for size in SHUFFLED_SIZES), (200, True), (total, True)]:
        rows = random.permutation(total)[:size]
        real = bench.subset(rows, bench.sampled)
        x, y = (random.permuted(values, axis=0) for values in (real.x, real.y))
        problem = Regression(real.tfs, real.genes, x, y, real.own)
        network, _ = bench.infer(problem, bench.studies[rows] if batched else None)
        yield {
            "samples": size,
            "batches given": "yes" if batched else "no",
            "edges": len(network.edges),
            "median R2": _median_r2(network),
        }


PARTS = {part.__name__: part for part in (atrm, dream4, overlap, subsets, shuffles)}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", help="by default all")
    parser.add_argument("--threads", type=int, help="by default all cores")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(PARTS):
        parser.error(f"no part {', '.join(sorted(unknown))}; there are {', '.join(PARTS)}")
    bench = Bench(arguments.data, threaded_map(arguments.threads, Feedback(quiet=True)))
    with single_threaded_blas():
        for name in arguments.parts or PARTS:
            note = (PARTS[name].__doc__ or "").replace("sampled", f"{SAMPLED_GENES:,} sampled")
            rows = list(PARTS[name](bench))
            print(f"\n## {name}\n\n{note}\n")
            for cells in [rows[0], ["---"] * len(rows[0]), *(row.values() for row in rows)]:
                print("|", " | ".join(map(str, cells)), "|", flush=True)


if __name__ == "__main__":
    main()
