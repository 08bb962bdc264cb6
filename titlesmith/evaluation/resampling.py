"""Corpus figures from per-title scores, with bootstrap intervals and a paired test."""

from collections.abc import Callable, Sequence

import numpy as np

from titlesmith.evaluation.metrics import TitleScore
from titlesmith.evaluation.results import Estimate

RESAMPLES = 1000
_ROWS_AT_ONCE = 50

# The columns of a title's row. Every figure is a function of their sums.
_MEANS = ("rouge1", "rouge2", "rougeL", "catchiness", "length")
_TITLES, _WORDS, _ABSENT, _REFERENCE_TOKENS = range(5, 9)
_MATCHES, _NGRAMS = slice(9, 13), slice(13, 17)


class Resampled:
    """One system's scores. Systems with the same records and seed get the same resamples."""

    def __init__(self, scores: Sequence[TitleScore], seed: int = 0) -> None:
        rows = np.array([_row(score) for score in scores], dtype=np.float64)
        size = len(rows)
        random = np.random.default_rng(seed)
        self._totals = rows.sum(axis=0, keepdims=True)
        self._observed = _figures(self._totals)
        self._bootstrap = _figures(_bootstrap_sums(rows, random))
        self._swapped = _weighted_sums(rows, lambda: random.integers(2, size=size))

    def estimates(self) -> dict[str, Estimate]:
        return {
            name: estimate_from(value[0], self._bootstrap[name])
            for name, value in self._observed.items()
        }

    def compare(self, other: "Resampled") -> dict[str, tuple[Estimate, float]]:
        """Each figure's lead over `other`, and its two-sided p-value by paired randomisation."""
        exchanged = other._swapped - self._swapped
        ours, theirs = _figures(self._totals + exchanged), _figures(other._totals - exchanged)
        leads = {}
        for name, value in self._observed.items():
            lead = value[0] - other._observed[name][0]
            as_large = np.abs(ours[name] - theirs[name]) >= abs(lead) - 1e-9
            estimate = estimate_from(lead, self._bootstrap[name] - other._bootstrap[name])
            leads[name] = estimate, (1 + int(as_large.sum())) / (1 + RESAMPLES)
        return leads


def mean_of(values: Sequence[float] | np.ndarray, seed: int = 0) -> Estimate:
    """Given each record's difference between two systems, the interval is a paired one."""
    rows = np.asarray(values, dtype=np.float64)
    sums = _bootstrap_sums(rows, np.random.default_rng(seed))
    return estimate_from(rows.mean(), sums / len(rows))


def _bootstrap_sums(rows: np.ndarray, random: np.random.Generator) -> np.ndarray:
    size = len(rows)
    return _weighted_sums(rows, lambda: np.bincount(random.integers(size, size=size), None, size))


def _row(score: TitleScore) -> tuple[float, ...]:
    means = (getattr(score, name) for name in _MEANS)
    counts = (1, score.words, score.absent_words, score.reference_tokens)
    return (*means, *counts, *score.matches, *score.ngrams)


def _weighted_sums(rows: np.ndarray, draw_weights: Callable[[], np.ndarray]) -> np.ndarray:
    blocks = range(RESAMPLES // _ROWS_AT_ONCE)
    return np.concatenate(
        [np.array([draw_weights() for _ in range(_ROWS_AT_ONCE)], float) @ rows for _ in blocks]
    )


def _figures(totals: np.ndarray) -> dict[str, np.ndarray]:
    """Every figure, for each row of column sums."""
    from sacrebleu.metrics import BLEU

    figures = {name: totals[:, place] / totals[:, _TITLES] for place, name in enumerate(_MEANS)}
    figures["absent"] = 100 * totals[:, _ABSENT] / np.maximum(totals[:, _WORDS], 1)
    figures["bleu"] = np.array(
        [
            BLEU.compute_bleu(
                row[_MATCHES], row[_NGRAMS], row[_NGRAMS][0], row[_REFERENCE_TOKENS], "exp"
            ).score
            for row in totals.round().astype(int).tolist()
        ]
    )
    precisions = 100 * totals[:, _MATCHES] / np.maximum(totals[:, _NGRAMS], 1)
    return figures | {f"bleu{order}": values for order, values in enumerate(precisions.T, 1)}


def estimate_from(value: float, resampled: np.ndarray) -> Estimate:
    low, high = np.percentile(resampled, [2.5, 97.5])
    return Estimate(float(value), float(low), float(high))
