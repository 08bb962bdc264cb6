import numpy as np

from titlesmith.attraction.fitting import accuracy, calibrated, cross_validated, fit
from titlesmith.attraction.pairs import Pair, Rated, families, pairs_from, unseen


def test_titles_are_compared_only_within_their_group_and_beyond_the_ratio():
    rated = [Rated("a", 9, 1), Rated("b", 5, 1), Rated("c", 2, 1), Rated("d", 100, 2)]
    assert set(pairs_from(rated)) == {("a", "b"), ("a", "c"), ("b", "c")}
    assert set(pairs_from(rated, ratio=2)) == {("a", "c"), ("b", "c")}


def test_a_large_group_gives_few_pairs_in_many_families():
    pairs = pairs_from([Rated(str(number), number) for number in range(1600)])
    assert len(pairs) == 100 * (16 * 15 // 2)
    assert len(set(families(pairs))) == 100


def test_pairs_linked_by_a_title_are_one_family():
    pairs = [Pair("a", "b"), Pair("x", "y"), Pair("c", "d"), Pair("d", "a")]
    assert families(pairs).tolist() == [0, 1, 0, 0]
    assert unseen(pairs, [Pair("q", "a")]) == [("x", "y"), ("c", "d")]


def test_cross_validation_gives_no_credit_for_memorising():
    random = np.random.default_rng(0)
    pairs = [Pair(random.bytes(8).hex(), random.bytes(8).hex()) for _ in range(200)] * 3
    assert accuracy(fit(pairs, "letters", 0.1), pairs).share > 0.9
    result = cross_validated(pairs, "letters", 0.1)
    assert abs(result.share - 0.5) < 0.1
    # Repeats add no evidence: the interval is that of 200 pairs.
    assert abs(result.margin - 1.96 * 0.5 / np.sqrt(200)) < 0.005


def test_a_tie_counts_as_half_and_calibration_centres_on_the_median():
    scorer = fit([Pair(f"good {n}", f"bad {n}") for n in range(10)], "words", 1)
    assert accuracy(scorer, [Pair("good", "bad"), Pair("this", "that")]).share == 0.75
    titles = ["bad", "other", "good"]
    low, middle, high = calibrated(scorer, titles).score(titles)
    assert low < 0.2 and middle == 0.5 and high > 0.8
