import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from titlecore.errors import ConfigError, ModelError
from titlesmith.attraction import Scorer, judge_for, scorer_for
from titlesmith.attraction.features import hashed_grams

ENGLISH = (
    "Council approves water budget",
    "Here's what these people did when they saw what was in their water",
)
CHINESE = ("市交通局发布公交线路调整通告", "太方便了！这条公交竟然没有司机，你敢坐吗？")
PAPERS = ("On an Estimator under Constraints", "SiftNet: Can Models Read Less?")


@pytest.mark.parametrize(
    ("scorer", "titles"),
    [
        (scorer_for("news", "en"), ENGLISH),
        (judge_for("en"), ENGLISH),
        (scorer_for("news", "zh"), CHINESE),
        (judge_for("zh"), CHINESE),
        (scorer_for("paper", "en"), PAPERS),
    ],
)
def test_shipped_scorers_prefer_the_livelier_title(scorer, titles):
    dull, lively = scorer.score(titles)
    assert 0 < dull < dull + 0.2 < lively < 1


@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_judge_has_other_features_than_the_ranking_scorer(language):
    assert judge_for(language).features != scorer_for("news", language).features


def test_english_news_ignores_case_and_typography():
    titles = ["Here's why it works", "Here’s Why It  Works", "HERE'S WHY IT WORKS"]
    for scorer in (scorer_for("news", "en"), judge_for("en")):
        assert len(set(scorer.score(titles))) == 1


def test_papers_are_scored_by_form_not_topic():
    titles = ["Transformers for Segmentation", "Caterpillars for Fermentation"]
    assert len(set(scorer_for("paper", "en").score(titles))) == 1


@pytest.mark.parametrize("features", ["letters", "characters", "words", "form"])
def test_a_score_does_not_depend_on_its_batch(features):
    scorer = replace(scorer_for("news", "en"), features=features)
    titles = [*ENGLISH, "", " ", "a", "\ud800", "🙂", *CHINESE]
    alone = [scorer.score([title])[0] for title in titles]
    np.testing.assert_allclose(scorer.score(titles * 70), alone * 70)
    assert all(0 <= score <= 1 for score in alone)
    assert scorer.score([]).shape == (0,)


def test_grams_are_counted_once_each():
    # ^, a, b, $ and ^a, ab, ba, b$
    rows, _ = hashed_grams(["abab"], "characters")
    assert len(rows) == 8


def test_choosing_a_scorer():
    assert scorer_for("paper", "zh").name == "news-zh"
    with pytest.raises(ConfigError, match="fr"):
        judge_for("fr")
    with pytest.raises(ConfigError, match="poem"):
        scorer_for("poem", "en")


def test_a_saved_scorer_scores_alike(tmp_path):
    scorer = scorer_for("news", "en")
    scorer.save(tmp_path / "copy.npz")
    copy = Scorer.load(tmp_path / "copy.npz")
    np.testing.assert_array_equal(copy.score(ENGLISH), scorer.score(ENGLISH))
    assert (copy.name, copy.card) == (scorer.name, scorer.card)


@pytest.mark.parametrize("fault", ["missing", "empty", "cut", "pickle", "shape", "nan"])
def test_a_bad_file_is_refused_by_name(tmp_path, fault):
    path, scorer = tmp_path / "bad.npz", scorer_for("paper", "en")
    if fault in ("empty", "cut"):
        scorer.save(path)
        path.write_bytes(path.read_bytes()[: 500 if fault == "cut" else 0])
    elif fault == "pickle":
        np.savez(path, header=np.array([{}], dtype=object))
    elif fault == "shape":
        replace(scorer, weights=np.zeros(3)).save(path)
    elif fault == "nan":
        replace(scorer, centre=float("nan")).save(path)
    with pytest.raises(ModelError, match=r"bad\.npz"):
        Scorer.load(path)


def test_scoring_and_routing_load_no_heavy_library():
    program = (
        "import sys; from titlesmith.attraction import scorer_for; from titlesmith import kind;"
        "scorer_for(kind.kind_of('We propose a method.'), 'en').score(['A title']);"
        "print(*{'sklearn', 'scipy', 'pandas', 'tensorflow'} & set(sys.modules))"
    )
    root = Path(__file__).parents[2]
    assert not subprocess.check_output([sys.executable, "-c", program], cwd=root).strip()
