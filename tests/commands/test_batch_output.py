import csv
import datetime
import json
import os
from pathlib import Path

import openpyxl
import pytest

from titlecore.errors import ConfigError, InputError
from titlesmith.batch import title_file, workbook
from titlesmith.batch.journal import Entry, journal_beside
from titlesmith.options import Options

OURS = ["suggested_title", "warnings", "error"]
FORMULAS = ["=1+1", "+A1", "-A1", "@SUM(A1)", "\t=1", "\r=1", "  =1", "＝1+1", "-2+3", "\n=1"]


@pytest.fixture
def run(jsonl, titler):
    def title(records, name, **options):
        title_file([jsonl(records)], Path(name), titler, Options(**options))
        return table_in(Path(name))

    return title


def table_in(path):
    if path.suffix == ".xlsx":
        sheet = openpyxl.load_workbook(path).active
        return [["" if value is None else value for value in row] for row in sheet.values]
    with path.open(encoding="utf-8-sig", newline="") as file:
        if path.suffix == ".jsonl":
            return [json.loads(line) for line in file]
        return list(csv.reader(file, delimiter="\t" if path.suffix == ".tsv" else ","))


@pytest.mark.parametrize("name", ["out.csv", "out.tsv", "out.xlsx"])
def test_every_row_and_column_is_kept_in_order(run, abstract, name):
    first, second = abstract("We"), abstract("They")
    note = '两行,\n"引号"\t完'
    table = run([{"note": note, "text": first}, "{broken", {"text": second, "tags": ["a"]}], name)
    assert table[0] == ["note", "text", "tags", *OURS]
    assert table[1] == [note, first, "", "We measure", "", ""]
    assert "line 2" in table[2][-1]
    assert table[3] == ["", second, '["a"]', "They measure", "", ""]


def test_json_lines_keep_their_values_untouched(run, abstract):
    record = {"sum": "=1+1", "text": abstract("We"), "n": {"deep": [1.5, None]}}
    added = {"suggested_title": "We measure", "warnings": [], "error": None}
    assert run([record], "out.jsonl") == [record | added]


def test_our_columns_give_way_to_the_inputs(run, abstract):
    record = {"text": abstract("We"), "suggested_title": "Old", "Error": "theirs"}
    header, row = run([record], "out.csv")
    assert header[1:] == [
        "suggested_title",
        "Error",
        "suggested_title (2)",
        "warnings",
        "error (2)",
    ]
    assert row[1:] == ["Old", "theirs", "We measure", "", ""]


def test_more_titles_and_a_comparison_get_columns(run, rows):
    header, row = run(rows(1), "out.csv", n=2, compare=True)
    assert dict(zip(header[3:7], row[3:7], strict=True)) == {
        "suggested_title": "Bakers0 measure",
        "suggested_title_2": "Bakers0 measure 2",
        "compared_title": "Loaf 0",
        "compared_rank": "3",
    }


def test_csv_tells_excel_that_it_is_utf8(run, rows):
    run(rows(1), "out.csv")
    assert Path("out.csv").read_bytes().startswith(b"\xef\xbb\xbfid,")


@pytest.mark.parametrize("name", ["out.csv", "out.tsv"])
def test_no_text_cell_is_a_formula(run, abstract, name):
    numbers = ["-5", "-1.5e3", "-1,5", "-3%", -7, "-"]
    records = [{"=head": value, "text": abstract("=We")} for value in FORMULAS + numbers]
    header, *table = run(records, name)
    assert header[0] == "'=head"
    assert [row[0] for row in table] == [f"'{text}" for text in FORMULAS] + list(map(str, numbers))
    assert table[0][2] == "'=We measure"


def test_no_workbook_cell_is_a_formula(run, abstract):
    values = ["=1+1", "#N/A", "-5", -2.5, "007", "2401.10000", 10**18, True, "a\x00b"]
    header, *table = run([{"=head": v, "text": abstract("=We")} for v in values], "out.xlsx")
    kept = ["=1+1", "#N/A", -5, -2.5, "007", "2401.10000", str(10**18), True, "a b"]
    assert [header[0]] + [row[0] for row in table] == ["=head", *kept]
    sheet = openpyxl.load_workbook("out.xlsx").active
    assert {cell.data_type for row in sheet for cell in row} == {"s", "n", "b"}


def test_excels_limits_lose_nothing_silently(run, rows, monkeypatch):
    monkeypatch.setattr(workbook, "ROWS_PER_SHEET", 2)
    records = rows(3)
    records[0]["note"] = "x" * 40_000
    table = run(records, "out.xlsx")
    assert "note was cut" in table[1][-2]
    second_sheet = openpyxl.load_workbook("out.xlsx").worksheets[1]
    assert [row[0] for row in second_sheet.values] == ["id", "r2"]


def test_dates_come_through_the_journal_as_dates(tmp_path):
    entry = Entry({"day": datetime.datetime(2020, 5, 17, 9, 30), "text": "2020-05-17"}, {})
    with journal_beside(tmp_path / "out.xlsx", "job") as journal:
        journal.append(entry)
        assert list(journal) == [entry]


def test_whole_files_are_named_and_a_bad_one_stops_nothing(titler, abstract):
    Path("a.txt").write_text(abstract("We"))
    Path("b.txt").write_bytes(bytes(range(256)))
    report = title_file([Path("b.txt"), Path("a.txt")], Path("out.csv"), titler, Options())
    header, bad, good = table_in(Path("out.csv"))
    assert (header, good) == (["id", *OURS], ["a.txt", "We measure", "", ""])
    assert bad[0] == "b.txt"
    assert bad[-1].startswith("b.txt")
    assert (report.total, report.failed) == (2, 1)


@pytest.mark.parametrize("link", [None, os.symlink, os.link])
@pytest.mark.parametrize("by_folder", [False, True])
def test_an_input_is_never_overwritten(jsonl, rows, titler, link, by_folder):
    source = output = jsonl(rows(2), "desk/in.jsonl")
    before = source.read_bytes()
    if link:
        link(source, output := Path("other.jsonl"))
    with pytest.raises(InputError, match="refusing to overwrite"):
        title_file([source.parent if by_folder else source], output, titler, Options())
    assert source.read_bytes() == before


def test_a_bad_output_is_refused_before_any_work(jsonl, rows, titler):
    source = jsonl(rows(1))
    Path("folder.csv").mkdir()
    for name in ("out.pdf", "folder.csv", "in.jsonl/out.csv"):
        with pytest.raises((ConfigError, InputError), match=name):
            title_file([source], Path(name), titler, Options())
    assert not titler.seen
