import csv
import gzip
import io
import json
from concurrent.futures import ThreadPoolExecutor

import openpyxl
import pytest

from titlesmith.web import jobs

ROWS = [["id", "abstract"], ["a", "Moss grows slowly on north walls"], ["b", "Short"]]


def json_lines(count, column="text"):
    return "".join(json.dumps({column: f"Row {k} has words"}) + "\n" for k in range(count))


def start(client, content, name="rows.jsonl", **settings):
    return client.post("/api/jobs", params={"name": name, **settings}, content=content)


def address(response):
    assert response.status_code == 202, response.text
    return f"/api/jobs/{response.json()['id']}"


@pytest.fixture
def outcome(client, eventually):
    def wait(job):
        eventually(lambda: client.get(job).json()["state"] in ("done", "failed"))
        return client.get(job).json()

    return wait


def test_a_csv_comes_back_whole_with_titles_and_errors(client, outcome, titler):
    content = "\n".join(map(",".join, ROWS))
    job = address(start(client, content, "苔藓.csv", style="colon", must_include=["a", "b"]))
    progress = outcome(job)
    assert [progress[key] for key in ("state", "total", "done", "failed")] == ["done", 2, 2, 1]
    assert (titler.calls[0][1].style, titler.calls[0][1].must_include) == ("colon", ("a", "b"))
    good, bad = csv.DictReader(io.StringIO(client.get(f"{job}/file").content.decode("utf-8-sig")))
    assert (good["id"], good["suggested_title"]) == ("a", "Moss grows slowly Revisited")
    assert bad["error"].startswith("苔藓.csv")


def test_a_workbook_comes_back_as_a_workbook(client, outcome):
    workbook, content = openpyxl.Workbook(), io.BytesIO()
    for row in ROWS:
        workbook.active.append(row)
    workbook.save(content)
    job = address(start(client, content.getvalue(), "moss.xlsx"))
    outcome(job)
    download = client.get(f"{job}/file")
    assert "moss-titled.xlsx" in download.headers["content-disposition"]
    _, good, bad = openpyxl.load_workbook(io.BytesIO(download.content)).active.values
    assert good[:3] == (*ROWS[1], "Moss grows slowly Revisited")
    assert bad[-1].startswith("moss.xlsx")


def test_a_compressed_file_with_a_named_column(client, outcome):
    content = gzip.compress(json_lines(40, "blurb").encode())
    job = address(start(client, content, "rows.jsonl.gz", text_column="blurb"))
    outcome(job)
    rows = map(json.loads, client.get(f"{job}/file").text.splitlines())
    assert [row["suggested_title"] for row in rows] == [f"Row {k} has Revisited" for k in range(40)]


def test_too_many_rows_fail_in_words_and_leave_no_file(client, outcome, scratch, monkeypatch):
    monkeypatch.setattr(jobs, "MOST_ROWS", 3)
    job = address(start(client, json_lines(4)))
    assert outcome(job)["problem"]["error"].startswith("rows.jsonl: over 3 rows")
    assert client.get(f"{job}/file").status_code == 409
    assert not any(scratch.iterdir())


def test_a_single_request_waits_for_one_turn_of_a_long_job(client, titler, eventually):
    titler.hold()
    job = address(start(client, json_lines(200)))
    eventually(lambda: titler.calls)
    with ThreadPoolExecutor(1) as pool:
        single = pool.submit(client.post, "/api/titles", json={"text": "Me too please", "n": 2})
        eventually(lambda: client.get("/api/health").json()["waiting"])
        titler.allow(2)
        assert single.result().json()["title"] == "Me too please Revisited"
    eventually(lambda: client.get(job).json()["done"] == jobs.ROWS_A_TURN)


def test_removing_a_running_job_stops_it_and_deletes_its_files(client, titler, scratch, eventually):
    titler.hold()
    job = address(start(client, json_lines(200)))
    eventually(lambda: titler.calls)
    assert client.delete(job).status_code == 204
    titler.allow()
    eventually(lambda: not any(scratch.iterdir()))
    assert len(titler.calls) == 1
    assert client.get(job).status_code == 404


def test_unfinished_jobs_are_bounded_and_go_with_the_server(client, titler, server, scratch):
    titler.hold()
    started = {address(start(client, json_lines(1))) for _ in range(jobs.MOST_UNFINISHED)}
    assert start(client, json_lines(1)).status_code == 503
    assert len(started) == len(list(scratch.iterdir())) == jobs.MOST_UNFINISHED
    server.stop()
    assert not any(scratch.iterdir())


def test_the_oldest_finished_job_makes_room(client, outcome, scratch, monkeypatch):
    monkeypatch.setattr(jobs, "MOST_KEPT", 2)
    started = []
    for _ in range(3):
        started.append(address(start(client, json_lines(1))))
        outcome(started[-1])
    assert [client.get(job).status_code for job in started] == [404, 200, 200]
    assert len(list(scratch.iterdir())) == 2


def test_a_finished_job_expires(client, scratch, eventually, monkeypatch):
    monkeypatch.setattr(jobs, "KEPT_SECONDS", 0.01)
    job = address(start(client, json_lines(1)))
    eventually(lambda: client.get(job).status_code == 404 and not any(scratch.iterdir()))
