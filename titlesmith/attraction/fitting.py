"""Fitting a scorer to pairs (Bradley-Terry logistic regression), and measuring it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from titlecore.errors import TrainingError
from titlesmith.attraction.features import BUCKETS, hashed_grams, unit_values
from titlesmith.attraction.pairs import Pair, families, titles_in
from titlesmith.attraction.scorer import Scorer

FOLDS = 5
# A logistic curve this steep is within 0.01 of the normal distribution function.
_NORMAL_SLOPE = 1.702


@dataclass(frozen=True)
class Accuracy:
    share: float
    """Of pairs ordered correctly. A tie counts as half."""
    margin: float
    """Half the 95% interval, allowing for pairs that share titles."""
    pairs: int

    def __str__(self) -> str:
        return f"{self.share:.1%} ± {100 * self.margin:.1f} of {self.pairs:,} pairs"


def design_matrix(
    texts: Sequence[str], features: str, fewest: int = 2
) -> tuple[sparse.csr_matrix, np.ndarray]:
    """A row for each text, and the buckets' rarity: zero for those in under `fewest` texts."""
    rows, buckets = hashed_grams(texts, features)
    counts = np.bincount(buckets, minlength=BUCKETS)
    rarity = np.where(counts >= fewest, 1 + np.log((1 + len(texts)) / (1 + counts)), 0)
    values = unit_values(rows, buckets, rarity)
    matrix = sparse.csr_matrix((values, (rows, buckets)), shape=(len(texts), BUCKETS))
    matrix.eliminate_zeros()
    return matrix, rarity


def _positions(pairs: Sequence[Pair], titles: Sequence[str]) -> np.ndarray:
    """The winners' and the losers' places in `titles`, as two rows."""
    place = {title: index for index, title in enumerate(titles)}
    return np.array([(place[winner], place[loser]) for winner, loser in pairs]).T


def fit(pairs: Sequence[Pair], features: str, penalty: float, name: str = "") -> Scorer:
    """An uncalibrated scorer. `penalty` is the strength of the L2 regularisation."""
    titles = titles_in(pairs)
    matrix, rarity = design_matrix(titles, features)
    winners, losers = _positions(pairs, titles)
    # The solver wants two classes, so every other pair is turned round.
    signs = np.resize([1.0, -1.0], len(pairs))
    differences = sparse.diags(signs) @ (matrix[winners] - matrix[losers])
    model = LogisticRegression(
        C=1 / penalty, fit_intercept=False, solver="liblinear", dual=True, random_state=0
    )
    return Scorer(name, features, model.fit(differences, signs).coef_[0], rarity)


def calibrated(scorer: Scorer, ordinary_titles: Sequence[str]) -> Scorer:
    """The same order of titles, with scores spread over 0..1 on `ordinary_titles`."""
    margins = scorer.margins(ordinary_titles)
    spread = float(margins.std()) / _NORMAL_SLOPE
    return replace(scorer, centre=float(np.median(margins)), spread=spread or 1.0)


def _outcomes(scorer: Scorer, pairs: Sequence[Pair]) -> np.ndarray:
    titles = titles_in(pairs)
    winners, losers = scorer.margins(titles)[_positions(pairs, titles)]
    return (1 + np.sign(winners - losers)) / 2


def _summary(outcomes: np.ndarray, family: np.ndarray) -> Accuracy:
    share = float(outcomes.mean())
    residuals = np.bincount(family, outcomes - share)
    return Accuracy(share, 1.96 * float(np.linalg.norm(residuals)) / len(outcomes), len(outcomes))


def accuracy(scorer: Scorer, pairs: Sequence[Pair]) -> Accuracy:
    return _summary(_outcomes(scorer, pairs), families(pairs))


def cross_validated(pairs: Sequence[Pair], features: str, penalty: float) -> Accuracy:
    """Each pair is ordered by a scorer that saw neither of its titles."""
    family = families(pairs)
    if (count := len(set(family))) < FOLDS:
        raise TrainingError(
            f"too little to learn from: it takes {FOLDS} comparisons with no title in common, "
            f"and there are {count}"
        )
    outcomes = np.zeros(len(pairs))
    for fold in range(FOLDS):
        held = family % FOLDS == fold
        scorer = fit(list(compress(pairs, ~held)), features, penalty)
        outcomes[held] = _outcomes(scorer, list(compress(pairs, held)))
    return _summary(outcomes, family)
