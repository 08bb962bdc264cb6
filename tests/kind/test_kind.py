import json
from pathlib import Path

import pytest

from titlesmith.kind import kind_of

HERE = Path(__file__).parent
EXAMPLES = HERE.parent.parent / "examples"


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("abstract", "paper"),
        ("physics", "paper"),
        ("biology", "paper"),
        ("economics", "paper"),
        ("news-en", "news"),
        ("news-zh", "news"),
    ],
)
def test_examples(name, kind):
    assert kind_of((EXAMPLES / f"{name}.txt").read_text(encoding="utf-8")) == kind


# Neither file is fitted on. The model's lean towards papers was chosen on the first.
@pytest.mark.parametrize(("name", "known_errors"), [("tuning", 0), ("held-out", 2)])
def test_fields_that_the_corpora_lack(name, known_errors):
    rows = map(json.loads, (HERE / f"{name}.jsonl").read_text(encoding="utf-8").splitlines())
    wrong = [row["text"] for row in rows if kind_of(row["text"]) != row["kind"]]
    assert len(wrong) <= known_errors, wrong


def test_a_chinese_abstract_is_news():
    assert (
        kind_of("本文提出一种基于图神经网络的文本摘要方法，实验结果表明该方法优于基线。") == "news"
    )


def test_only_the_opening_counts():
    abstract = (EXAMPLES / "abstract.txt").read_text(encoding="utf-8")
    story = (EXAMPLES / "news-en.txt").read_text(encoding="utf-8")
    assert kind_of("\n" * 2000 + abstract + story * 20) == "paper"
    assert kind_of(story + abstract * 20) == "news"
