import httpx
import pytest

from benchmarks.local_server import ROOT, local_server
from titlesmith.cli import main
from titlesmith.web.app import listen


def test_the_command_serves_the_shipped_model_on_loopback_until_interrupted():
    text = (ROOT / "examples" / "abstract.txt").read_text(encoding="utf-8")
    body = {"text": text, "n": 2, "explain": True, "compare": "Sifting Evidence"}
    with local_server() as (url, server):
        assert url.startswith("http://127.0.0.1:")
        answer = httpx.post(f"{url}api/titles", json=body, timeout=300, trust_env=False).json()
    assert server.returncode == 0
    assert answer["comparison"]["title"] == "Sifting Evidence"
    spans = [span for word in answer["candidates"][0]["words"] for span in word["attended"]]
    assert spans
    assert all(0 <= start < end <= len(answer["text"]) for start, end, _ in spans)


@pytest.mark.parametrize("port", [None, 70_000], ids=["taken", "impossible"])
def test_a_port_that_cannot_be_had_is_one_line(capsys, port):
    with listen("127.0.0.1", 0) as taken:
        port = port or taken.getsockname()[1]
        assert main(["serve", "--port", str(port)]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert f"cannot listen on 127.0.0.1 port {port}" in line
