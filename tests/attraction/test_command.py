import csv
import json

import pytest

from titlesmith.attraction import Scorer, recipes
from titlesmith.attraction.pairs import titles_in
from titlesmith.cli import main

TESTS = [{"winner": f"The secret of item {n}", "loser": f"A report on item {n}"} for n in range(30)]


def write(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", newline="") as file:
        if path.suffix == ".csv":
            table = csv.DictWriter(file, rows[0])
            table.writeheader()
            table.writerows(rows)
        else:
            file.writelines(json.dumps(row) + "\n" for row in rows)
    return str(path)


def prefers_secrets(path):
    secret, report = Scorer.load(path).score(["The secret of tea", "A report on tea"])
    return secret > report


@pytest.mark.parametrize("name", ["tests.jsonl", "tests.csv"])
def test_fit_on_ab_tests_then_test(tmp_path, capsys, name):
    data = write(tmp_path / name, [*TESTS, {"winner": "Alone", "loser": ""}])
    out = str(tmp_path / "mine.npz")
    assert main(["scorer", data, "-o", out]) == 0
    printed = capsys.readouterr()
    assert printed.out == "cross-validated: 100.0% ± 0.0 of 30 pairs\n"
    assert "nothing to compare: 1" in printed.err
    assert prefers_secrets(out)
    swapped = ["--winner-column", "loser", "--loser-column", "winner"]
    assert main(["scorer", data, "--test", out, *swapped]) == 0
    assert capsys.readouterr().out.startswith("mine: 0.0%")


@pytest.mark.parametrize("values", [("yes", "no"), ("1,200", "35")])
def test_fit_on_labels_or_counts(tmp_path, values):
    rows = [
        {"Title": title, "Result": value, "Week": number // 2}
        for number, test in enumerate(TESTS)
        for title, value in zip(test.values(), values, strict=True)
    ]
    data, out = write(tmp_path / "rows.csv", rows), str(tmp_path / "mine.npz")
    assert main(["scorer", data, "--signal", "result", "--within", "week", "-o", out]) == 0
    assert prefers_secrets(out)


@pytest.mark.parametrize(
    ("rows", "flags", "cause"),
    [
        (TESTS[:3], [], "too little"),
        (TESTS, ["--loser-column", "worse"], "worse"),
        ([{"title": "One", "text": "A text"}], [], "winner"),
        ([{"title": f"T{n}", "n": 1} for n in range(9)], ["--signal", "n"], "does better"),
        (TESTS, ["--penalty", "0"], "--penalty"),
        (TESTS, ["--within", "week"], "--signal"),
        (TESTS, ["--rebuild"], "folder"),
    ],
)
def test_bad_input_gets_one_line_and_keeps_the_old_scorer(tmp_path, capsys, rows, flags, cause):
    out = tmp_path / "mine.npz"
    out.write_text("old")
    assert main(["scorer", write(tmp_path / "rows.jsonl", rows), "-o", str(out), *flags]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert out.read_text() == "old"


@pytest.fixture
def corpora(tmp_path):
    data = tmp_path / "data"
    for split, rows in (("train", TESTS[:12]), ("valid", TESTS[10:20]), ("test", TESTS[20:])):
        write(data / "clicks" / f"{split}.jsonl", rows)
    titles = [title for test in TESTS for title in test.values()]
    chinese = [f"{'通告' if n % 2 else '震惊'}第{n}号" for n in range(150)]
    labels = [{"id": str(n), "title": t, "clickbait": n % 2 == 0} for n, t in enumerate(chinese)]
    write(data / "clickbait-zh.jsonl", labels)
    for corpus, text, names, signal in (
        ("papers", "We propose a method and prove that it converges.", titles, "citations"),
        ("news-en", "The mayor said on Monday that she would resign.", titles, "unused"),
        (
            "news-zh",
            "记者今天获悉，新的公交线路即将开通。",
            [f"{t}续" for t in chinese],
            "comments",
        ),
    ):
        rows = [
            {"id": f"zh:{n}", "title": title, "text": text, signal: 0 if n % 2 else 50}
            for n, title in enumerate(names)
        ]
        for split, part in (("valid", rows[:2]), ("test", rows[2:4]), ("train", rows[4:])):
            write(data / corpus / f"{split}.jsonl", part)
    return data


def test_rebuild_makes_every_shipped_model(corpora, tmp_path, capsys):
    out = tmp_path / "scorers"
    assert main(["scorer", str(corpora), "-o", str(out), "--rebuild"]) == 0
    printed = capsys.readouterr().out
    assert "news-en, clicks/valid: 100.0% ± 0.0 of 8 pairs" in printed
    assert "kind, news-en/test: 2 of 2 texts" in printed
    assert len(list(out.glob("*.npz"))) == 6
    assert all(prefers_secrets(out / f"{name}.npz") for name in ("news-en", "papers"))


@pytest.mark.parametrize("name", ["news-en", "news-zh"])
def test_a_judge_shares_no_title_with_its_scorer_or_held_out_news(corpora, name):
    ranking, judge = (
        set(titles_in(recipes.RECIPES[key].gather(corpora).pairs))
        for key in (name, f"judge-{name}")
    )
    assert ranking and judge and ranking.isdisjoint(judge)
    assert (ranking | judge).isdisjoint({"震惊第0号", "通告第1号", "震惊第2号", "通告第3号"})


def test_rebuild_names_a_missing_corpus(tmp_path, capsys):
    assert main(["scorer", str(tmp_path), "-o", str(tmp_path), "--rebuild", "news-en"]) == 2
    assert "clicks/train" in capsys.readouterr().err
