import json
from itertools import islice

import pytest

from titlecore.errors import InputError
from titlesmith.suggestion import Candidate, Comparison, Suggestion

ABSTRACT = (
    "{} measure how quickly bread rises in cold kitchens. We follow forty loaves through a "
    "winter, and find that the age of the starter matters more than the warmth of the room."
)


class FakeTitler:
    """Titles a text by its first two words, a few documents at a time, as the real one batches."""

    BATCH = 4

    def __init__(self):
        self.seen = []
        self.options = None
        self.interrupt_after = None

    def text_read(self, document, options):
        if document.error or len(document.text.split()) < 5:
            raise InputError(document.error or "the text is too short to title")
        return document.text

    def titles(self, documents, options):
        self.options = options
        documents = iter(documents)
        while batch := list(islice(documents, self.BATCH)):
            for document in batch:
                if len(self.seen) == self.interrupt_after:
                    self.interrupt_after = None
                    raise KeyboardInterrupt
                self.seen.append(document.id)
                yield self._suggest(document, options)

    def _suggest(self, document, options):
        try:
            best = " ".join(self.text_read(document, options).split()[:2])
        except InputError as error:
            return Suggestion(document.id, error=str(error))
        titles = [best, *(f"{best} {n}" for n in range(2, options.n + 1))]
        comparison = None
        if options.compare:
            own = document.title if options.compare is True else options.compare
            comparison = Comparison(_candidate(own), 1 if "Great" in own else options.n + 1)
        candidates = tuple(map(_candidate, titles))
        return Suggestion(document.id, "fake", candidates, document.warnings, None, comparison)


def _candidate(title):
    return Candidate(title, 1.0, -0.5, 0.5, 1.0, 0.5, "neutral")


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    monkeypatch.setenv("TITLESMITH_CACHE", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def titler():
    return FakeTitler()


@pytest.fixture
def abstract():
    """A text that opens with the given word."""
    return ABSTRACT.format


@pytest.fixture
def rows(abstract):
    def make(count, start=0):
        return [
            {"id": f"r{n}", "title": f"Loaf {n}", "text": abstract(f"Bakers{n}")}
            for n in range(start, start + count)
        ]

    return make


@pytest.fixture
def jsonl(tmp_path):
    """Write rows as JSON Lines. A row that is a string is written as it is."""

    def write(rows, name="in.jsonl"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        lines = [row if isinstance(row, str) else json.dumps(row) for row in rows]
        path.write_text("".join(line + "\n" for line in lines), encoding="utf-8")
        return path

    return write
