"""How each shipped scorer is made from a folder of corpora. docs/attraction.md gives its layout."""

import zlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path

from titlecore.errors import InputError
from titlesmith.attraction.evidence import corpus_rows
from titlesmith.attraction.fitting import accuracy, calibrated, cross_validated, fit
from titlesmith.attraction.kind_recipe import rebuild_router
from titlesmith.attraction.pairs import Pair, Rated, pairs_from, titles_in, unseen
from titlesmith.attraction.scorer import Scorer

_ORDINARY_TITLES = 5000


@dataclass(frozen=True)
class _Evidence:
    pairs: list[Pair]
    checks: Mapping[str, list[Pair]] = field(default_factory=dict)


@dataclass(frozen=True)
class _Recipe:
    gather: Callable[[Path], _Evidence]
    features: str
    penalty: float
    corpus: str
    """Whose training titles calibrate it."""
    credit: str


def _clicks(data: Path, *splits: str) -> list[Pair]:
    rows = corpus_rows(data, *(f"clicks/{split}" for split in splits), text="winner")
    return [Pair(row["winner"], row["loser"]) for row in rows]


def _english(data: Path) -> _Evidence:
    pairs = _clicks(data, "train")
    checks = {f"clicks/{split}": unseen(_clicks(data, split), pairs) for split in ("valid", "test")}
    return _Evidence(pairs, checks)


def _english_judge(data: Path) -> _Evidence:
    return _Evidence(unseen(_clicks(data, "valid", "test"), _clicks(data, "train")))


def _counted(data: Path, corpus: str, column: str, *within: str) -> list[Pair]:
    """Pairs whose counts, plus one, differ more than twofold: smaller gaps are mostly noise."""
    rated = [
        Rated(row["title"], row[column] + 1, tuple(row.get(name) for name in within))
        for row in corpus_rows(data, f"{corpus}/train")
        if row.get(column) is not None
    ]
    return pairs_from(rated, ratio=2)


def _papers(data: Path) -> _Evidence:
    # For the papers that have citations, `category` is the conference.
    return _Evidence(_counted(data, "papers", "citations", "category", "year"))


def _chinese(data: Path, for_judge: bool = False) -> _Evidence:
    held_out = list(corpus_rows(data, "news-zh/valid", "news-zh/test"))
    ids, titles = {row["id"] for row in held_out}, {row["title"] for row in held_out}
    rated = [
        Rated(row["title"], row["clickbait"])
        for row in corpus_rows(data, "clickbait-zh", text="title")
        if f"zh:{row['id']}" not in ids and row["title"] not in titles
        if (zlib.crc32(row["id"].encode()) % 3 == 0) == for_judge
    ]
    pairs = pairs_from(rated)
    comments = _counted(data, "news-zh", "comments", "source", "year")
    return _Evidence(pairs, {"comments": unseen(comments, pairs)})


_UPWORTHY = "Upworthy Research Archive (Matias et al. 2021), paired by Ye et al. 2024; CC BY 4.0"
_CLICKBAIT = "zhuyiYZU/SPT-CD (terms not stated) and zhuyiYZU/CCD-CIEG (Apache-2.0)"
_LISTINGS = "conference listings, through rbnyng/mlanthology and Paper Copilot (terms not stated)"
RECIPES = {
    "news-en": _Recipe(_english, "letters", 0.3, "news-en", _UPWORTHY),
    "news-zh": _Recipe(_chinese, "characters", 3, "news-zh", _CLICKBAIT),
    "papers": _Recipe(_papers, "form", 30, "papers", _LISTINGS),
    "judge-news-en": _Recipe(_english_judge, "words", 1, "news-en", _UPWORTHY),
    "judge-news-zh": _Recipe(lambda data: _chinese(data, True), "form", 3, "news-zh", _CLICKBAIT),
}


def rebuild(name: str, data: Path) -> Scorer:
    if name == "kind":
        return rebuild_router(data)
    recipe = RECIPES[name]
    try:
        evidence = recipe.gather(data)
    except KeyError as error:
        raise InputError(f"{data}: a record for {name} has no field {error}") from error
    measured = {"cross-validated": cross_validated(evidence.pairs, recipe.features, recipe.penalty)}
    scorer = fit(evidence.pairs, recipe.features, recipe.penalty, name)
    measured |= {check: accuracy(scorer, held) for check, held in evidence.checks.items() if held}
    ordinary = islice(corpus_rows(data, f"{recipe.corpus}/train"), _ORDINARY_TITLES)
    card = {
        "credit": recipe.credit,
        "titles": len(titles_in(evidence.pairs)),
        "accuracy": {check: str(result) for check, result in measured.items()},
    }
    return replace(calibrated(scorer, [row["title"] for row in ordinary]), card=card)
