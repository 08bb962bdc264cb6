"""Many clients at once against the real server: statuses, mixed-up answers, memory over time.

Exits 1 if an answer is neither 200 nor 503, or belongs to another request.
"""

import argparse
import re
import statistics
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import httpx
import psutil
from local_server import ROOT, local_server
from tables import print_table

MEMORY_SAMPLES = 12
_ANY_NAME = re.compile(r"sift\d+x\d+net")


@dataclass(frozen=True)
class Outcome:
    status: str
    seconds: float
    named: bool = False
    """A title holds the name that only this request's text has."""
    foreign: bool = False
    """The answer holds another request's name, or was made from another text."""


def ask(http: httpx.Client, text: str, name: str, n: int) -> Outcome:
    marked = text.replace("SiftNet", name) if "SiftNet" in text else f"We present {name}. {text}"
    start = time.monotonic()
    try:
        response = http.post("api/titles", json={"text": marked, "n": n, "explain": True})
    except httpx.TransportError as error:
        return Outcome(type(error).__name__, time.monotonic() - start)
    seconds = time.monotonic() - start
    if response.status_code != 200:
        time.sleep(float(response.headers.get("Retry-After", 0)))
        return Outcome(str(response.status_code), seconds)
    answer, own = response.json(), name.lower()
    titles = " ".join(candidate["title"] for candidate in answer["candidates"]).lower()
    names = set(_ANY_NAME.findall(f"{titles} {answer['text'].lower()}"))
    return Outcome("200", seconds, named=own in titles, foreign=names != {own})


def run_client(http: httpx.Client, client: int, texts: list[str], end: float) -> list[Outcome]:
    outcomes = []
    for turn in count():
        if time.monotonic() >= end:
            break
        text = texts[(client + turn) % len(texts)]
        # Two sets of options, so that the server has to sort requests into batches.
        outcomes.append(ask(http, text, f"Sift{client}x{turn}Net", n=5 if client % 2 else 1))
    return outcomes


def report(outcomes: list[Outcome], memory: list[tuple[float, float]]) -> bool:
    statuses = Counter(outcome.status for outcome in outcomes)
    foreign = sum(outcome.foreign for outcome in outcomes)
    rows = [
        ["Statuses", ", ".join(f"{status}: {total}" for status, total in statuses.most_common())],
        ["Answers with another request's text or name", str(foreign)],
        ["Answers with their own name in a title", str(sum(each.named for each in outcomes))],
    ]
    waits = [outcome.seconds for outcome in outcomes if outcome.status == "200"]
    if len(waits) > 1:
        cuts = statistics.quantiles(waits, n=20, method="inclusive")
        rows.append(["Answers a second", f"{len(waits) / memory[-1][0]:.1f}"])
        rows.append(["Wait", f"median {cuts[9]:.2f} s, 95th percentile {cuts[18]:.2f} s"])
    growth = memory[-1][1] - memory[len(memory) // 2][1]
    rows.append(["Server memory", ", ".join(f"{at:.0f} s {size:.0f} MB" for at, size in memory)])
    rows.append(["Growth over the second half", f"{growth:+.0f} MB"])
    print_table(["Figure", "Value"], rows)
    return bool(waits) and not foreign and set(statuses) <= {"200", "503"}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts", nargs="*", type=Path, help="by default examples/*.txt")
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--model", default="dahg")
    arguments = parser.parse_args()
    files = arguments.texts or sorted((ROOT / "examples").glob("*.txt"))
    texts = [file.read_text(encoding="utf-8") for file in files]
    unlimited = httpx.Limits(max_connections=None, max_keepalive_connections=0)

    with (
        local_server(arguments.model) as (url, process),
        httpx.Client(base_url=url, timeout=300, limits=unlimited, trust_env=False) as http,
        ThreadPoolExecutor(arguments.clients) as pool,
    ):
        server, start = psutil.Process(process.pid), time.monotonic()
        memory = [(0.0, server.memory_info().rss / 1e6)]
        end = start + arguments.seconds
        clients = [pool.submit(run_client, http, k, texts, end) for k in range(arguments.clients)]
        while not all(client.done() for client in clients):
            wait(clients, timeout=arguments.seconds / MEMORY_SAMPLES)
            memory.append((time.monotonic() - start, server.memory_info().rss / 1e6))
    print(f"{arguments.clients} clients for {arguments.seconds:g} s, model {arguments.model}.\n")
    return 0 if report([each for client in clients for each in client.result()], memory) else 1


if __name__ == "__main__":
    sys.exit(main())
