import json
import re

import pytest

from titlesmith.evaluation import evaluate


def titles_of(evaluation):
    return {system.name: system.titles for system in evaluation.systems}


def test_the_table_names_its_data_settings_and_systems(command, corpus):
    code, out, _ = command("--data", corpus, "--model", "oracle", "--model", "echo", "--baselines")
    assert code == 0
    for fact in (f"{corpus}, test split, 5 records", "rouge-score", "sacrebleu", "rerank on"):
        assert fact in out
    assert re.search(r"^oracle( +100\.0 \[100\.0, 100\.0\]){4}$", out, re.M)
    assert re.search(r"^oracle +echo +\+", out, re.M)
    assert re.search(r"^echo +LexRank \+ rules ", out, re.M)


def test_what_each_baseline_picks(corpus):
    first = {name: t[0] for name, t in titles_of(evaluate(corpus, [], baselines=True)).items()}
    central = "The desert floor changes, so drones redraw old maps."
    assert first["Lead"] == "Old maps fade."
    assert first["Proto"] == "Mapping the glacier from above"
    assert first["Word Frequency"] == first["TextRank"] == first["LexRank"] == central
    assert first["TextRank + rules"] == f"#OldMaps: {central}"
    assert len(first) == 8


def test_proto_says_when_its_headlines_are_not_in_the_data(corpus):
    evaluation = evaluate(corpus / "test.jsonl", "oracle", baselines=True)
    assert "Proto" not in titles_of(evaluation)
    assert re.match(r"Proto is left out: .*'train-1'.*training split", evaluation.warnings[0])


def test_json_with_groups_and_a_switch(command, corpus):
    flags = ["--by", "source=wire", "--no-rerank", "--limit", 3, "--json"]
    result = json.loads(command("--data", corpus, "--model", "oracle", *flags)[1])
    sizes = [(group["name"], group["records"]) for group in result["groups"]]
    assert sizes == [("all", 3), ("source=wire", 2), ("source≠wire", 1)]
    assert result["settings"]["options"] == {"rules": True, "guard": True, "rerank": False}
    row = result["groups"][1]["results"][0]
    # "Old maps fade" shares one stem with a title of five words.
    assert (row["rougeL"]["value"], row["distinct"]) == pytest.approx((25, 50))


def test_training_rows_bring_a_warning(command, corpus):
    assert "dahg was trained on 2 of the 2" in command("--data", corpus, "--split", "train")[2]
    assert "trained" not in command("--data", corpus)[2]


def test_odd_records_get_sound_results(jsonl):
    rows = [
        {"title": "A lone line", "text": "This document has a single sentence."},
        {"title": "Nothing much", "text": "It is. So are we."},
        {"title": "Lost cause", "text": "unreadable"},
        {"title": "Only a link", "text": "https://example.org/page"},
        {"title": "", "text": "This one has no title to score against."},
    ]
    evaluation = evaluate(jsonl("odd.jsonl", rows), "oracle", baselines=True)
    oracle = evaluation.result("oracle")
    assert (evaluation.split, oracle.rougeL.value, oracle.untitled) == (None, 75, 1)
    assert titles_of(evaluation)["TextRank"] == (rows[0]["text"], "It is.", "unreadable", "")
    assert "left out 1 of 5" in evaluation.warnings[0]
    assert "could not title 1 of the 4" in evaluation.warnings[1]
    json.dumps(evaluation.to_json(), allow_nan=False)


@pytest.mark.parametrize("limit", [None, 2])
def test_predictions_in_every_form(corpus, jsonl, tmp_path, limit):
    titles = ("one", "", "three", "four", "five")
    lines, table = tmp_path / "titles.txt", tmp_path / "titles.csv"
    lines.write_text("\n".join(titles) + "\n")
    table.write_text("title,suggested_title\n" + "".join(f"real,{title}\n" for title in titles))
    rows = [{"id": f"test-{number}", "title": title or None} for number, title in enumerate(titles)]
    files = [lines, table, jsonl("backwards.jsonl", rows[::-1])]
    evaluation = evaluate(corpus, predictions=files, limit=limit)
    assert titles_of(evaluation) == {str(file): titles[:limit] for file in files}


def test_predictions_stay_in_step_past_a_record_that_is_left_out(jsonl, tmp_path):
    data = jsonl("data.jsonl", [{"title": t, "text": "Some text."} for t in ("Up", "", "Down")])
    (tmp_path / "titles.txt").write_text("Up\nSideways\nDown")
    evaluation = evaluate(data, predictions=tmp_path / "titles.txt")
    assert evaluation.systems[0].titles == ("Up", "Down")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("p.txt", b"one\ntwo\n", "it has 2 predictions, but there are 5 records"),
        ("p.txt", b"\xff\xfe\x00", "UTF-8"),
        ("p.jsonl", b'{"title": "a"}\n{oops', "line 2"),
        ("p.jsonl", b'{"headline": "a"}\n' * 5, "needs one of the columns"),
        ("p.jsonl", b'{"title": ["a"]}\n' * 5, "is not text"),
        ("p.jsonl", b'{"id": "test-0", "title": "a"}\n' * 5, "'test-1'"),
    ],
)
def test_bad_predictions_get_one_line(command, corpus, tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    code, out, err = command("--data", corpus, "--predictions", tmp_path / name)
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert name in err and cause in err


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--limit", "0"], "at least 1"),
        (["--by", "venue"], "no column 'venue'"),
        (["--by", "source=radio"], "source=radio"),
        (["--figures", "lists,charm"], "unknown figure 'charm'"),
        (["--figures", "all", "--predictions", __file__], "so name one"),
        (["--tune-ranking"], "needs one --model"),
        (["--tune-ranking", "--model", "oracle", "--split", "test"], "only the valid split"),
        (["--tune-ranking", "--model", "oracle", "--baselines"], "--baselines"),
        (["--seed", "-1"], "negative"),
        (["--report", __file__], "needs a folder"),
    ],
)
def test_bad_flags_get_one_line(command, corpus, flags, cause):
    code, out, err = command("--data", corpus, *flags)
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert cause in err


def test_the_report_is_one_offline_page_in_which_text_stays_text(command, jsonl, tmp_path):
    markup = "<script>alert(1)</script>"
    data = jsonl("data.jsonl", [{"id": markup, "title": markup, "text": f"{markup} is a tag."}])
    assert command("--data", data, "--model", "oracle", "--report", tmp_path / "out")[0] == 0
    (page,) = (file.read_text(encoding="utf-8") for file in (tmp_path / "out").iterdir())
    assert not re.search(r"<script|src=|href=|url\(", page)
    assert page.count("&lt;script&gt;") == 4
    assert "95 to 100: 100.0%" in page and "0 to 1: 100.0%" in page
