import itertools
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import average_precision_score, roc_auc_score

from regulome.analytics.errors import InputError
from regulome.analytics.evaluation.accuracy import evaluate
from regulome.analytics.evaluation.comparison import compare
from regulome.analytics.evaluation.rewiring import rewirings
from regulome.analytics.inference.conditions import cap_density, random_samples
from regulome.analytics.network import Network


def by_pair(network, name):
    pairs = zip(network.edges["source"], network.edges["target"], strict=True)
    return dict(zip(pairs, network.values(name), strict=True))


def shared_pairs(one, other):
    ends = set(one.sources) & set(other.sources), set(one.targets) & set(other.targets)
    return [(source, target) for source, target in itertools.product(*ends) if source != target]


def chance_in_top(score, all_scores, k):
    above, tied = sum(s > score for s in all_scores), sum(s == score for s in all_scores)
    return min(1, max(0, (k - above) / tied))


@pytest.mark.parametrize("seed", range(6))
def test_metrics_equal_a_loop_over_the_testable_pairs(seed, random_network):
    network, gold = random_network(seed, density=0.4), random_network(seed + 50, 9, first_target=5)
    result = evaluate(network, gold)
    pairs, scores = shared_pairs(network, gold), by_pair(network, "score")
    signs, gold_signs = by_pair(network, "sign"), by_pair(gold, "sign")
    truth, ranked = [p in gold_signs for p in pairs], [scores.get(p, 0) for p in pairs]
    hits = [pair for pair in pairs if pair in gold_signs and pair in scores]
    early = min(sum(truth), np.count_nonzero(ranked))
    products = [signs[hit] * gold_signs[hit] for hit in hits]

    def regulators(target):
        return [score for (s, t), score in scores.items() if t == target != s]

    expected = {
        "aupr": average_precision_score(truth, ranked),
        "auroc": roc_auc_score(truth, ranked),
        "early_precision": sum(chance_in_top(scores[h], ranked, early) for h in hits) / early,
        "hits": len(hits),
        "top_1_hits": sum(chance_in_top(scores[h], regulators(h[1]), 1) for h in hits),
        "top_5_hits": sum(chance_in_top(scores[h], regulators(h[1]), 5) for h in hits),
        "sign_agreement": products.count(1) / (products.count(1) + products.count(-1)),
    }
    assert (result.pairs, result.gold_edges) == (len(pairs), sum(truth))
    assert {name: result.metrics[name].value for name in expected} == pytest.approx(expected)
    for point in result.curve:
        taken = [t for t, score in zip(truth, ranked, strict=True) if score >= (point.score or 0)]
        assert (point.precision, point.recall) == pytest.approx(
            (np.mean(taken), sum(taken) / sum(truth))
        )


def test_knowing_only_the_hubs_does_no_better_than_the_baseline(random_network):
    gold = random_network(0, 30, 300, first_target=30)
    rows, columns = (codes.ravel() for codes in np.indices((30, 300)))
    hubs = {"score": gold.matrix().sum(axis=1)[rows].astype(float)}
    result = evaluate(Network.from_codes(gold.sources, gold.targets, rows, columns, hubs), gold)
    aupr = result.metrics["aupr"]
    assert aupr.value > 1.5 * result.gold_edges / result.pairs
    assert aupr.value == pytest.approx(aupr.baseline)


def test_unrelated_networks_score_as_their_baseline(random_network):
    results = [
        evaluate(random_network(n, 20, 200), random_network(n + 99, 20, 200)) for n in range(30)
    ]
    z = [(m.value - m.baseline) / m.baseline_sd for m in (r.metrics["auroc"] for r in results)]
    assert abs(np.mean(z)) < 0.5
    assert 0.6 < np.std(z) < 1.6


def test_rewiring_is_uniform_over_the_graphs_with_those_degrees():
    # Four genes that each regulate one other gene: the nine derangements.
    keys = np.array([1, 6, 11, 12])
    drawn = Counter(tuple(rewired) for rewired in rewirings(keys, 4, np.arange(4), 9000, seed=0))
    assert len(drawn) == 9
    assert all(sorted(key % 4 for key in graph) == [0, 1, 2, 3] for graph in drawn)
    assert 850 < min(drawn.values()) <= max(drawn.values()) < 1150


def test_an_empty_network_scores_as_chance_and_strangers_are_refused(random_network):
    gold = random_network(0)
    result = evaluate(cap_density(gold, 0), gold)
    assert result.metrics["auroc"].value == 0.5
    assert result.metrics["early_precision"].value is None
    with pytest.raises(InputError, match="no pair in common"):
        evaluate(random_network(1, first_target=100), gold)


@pytest.mark.parametrize("seed", range(3))
def test_a_comparison_equals_set_arithmetic(seed, random_network):
    network, reference = random_network(seed, density=0.4), random_network(seed + 9, 9, 50, 0.4, 5)
    pairs = set(shared_pairs(network, reference))
    ours, theirs = by_pair(network, "sign"), by_pair(reference, "sign")
    shared = pairs & ours.keys() & theirs.keys()
    expected = {
        "shared": shared,
        "gained": pairs & (ours.keys() - theirs.keys()),
        "lost": pairs & (theirs.keys() - ours.keys()),
        "sign_flips": {pair for pair in shared if ours[pair] == -theirs[pair]},
    }
    comparison = compare(network, reference)
    counts = comparison.by_source()
    for change, edges in expected.items():
        assert +Counter(counts[change].to_dict()) == Counter(source for source, _ in edges)
    assert comparison.untestable == (len(ours.keys() - pairs), len(theirs.keys() - pairs))


def test_the_density_cap_keeps_the_best_and_never_adds(random_network):
    network = random_network(0)
    capped = cap_density(network, 10 / (12 * 40))
    assert sorted(capped.values("score")) == sorted(network.values("score"))[-10:]
    pd.testing.assert_frame_equal(cap_density(network, 1).edges, network.edges)


def test_random_samples_are_spread_over_batches_like_the_class():
    batches, like = np.arange(60) % 10, np.array([0, 10, 20, 30, 1, 11, 2])
    drawn = [random_samples(like, batches, np.random.default_rng(seed)) for seed in range(9)]
    assert all(sorted(Counter(batches[samples]).values()) == [1, 2, 4] for samples in drawn)
    assert len({tuple(samples) for samples in drawn}) == 9


def test_all_gold_counts_what_a_network_left_out_as_missed(random_network):
    gold = random_network(0, first_target=12)
    rows, columns = gold.codes()
    half = columns < 20
    part = Network.from_codes(gold.sources, gold.targets[:20], rows[half], columns[half], {})
    assert evaluate(part, gold).metrics["auroc"].value == 1
    whole = evaluate(part, gold, all_gold=True)
    assert (whole.pairs, whole.untestable_gold_edges) == (12 * 40, 0)
    assert whole.metrics["auroc"].value == pytest.approx(0.5 + half.mean() / 2)
