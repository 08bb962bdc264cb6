"""From a path to its documents."""

import gzip
import json
import lzma
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from titlecore.corpus.document import Document
from titlecore.errors import InputError

_OPENERS: dict[str, Any] = {".gz": gzip.open, ".xz": lzma.open}


@dataclass(frozen=True)
class Columns:
    """The columns that a user named. The others are found by their usual names."""

    text: str | None = None
    title: str | None = None
    id: str | None = None


def document_from_text(text: str, id: str = "") -> Document:
    return Document(text.strip(), id=id)


def is_collection(path: str | Path) -> bool:
    return Path(path).is_dir() or ".jsonl" in Path(path).suffixes


def read_documents(path: str | Path, columns: Columns = Columns()) -> Iterator[Document]:
    path = Path(path)
    if path.is_dir():
        for file in sorted(path.iterdir()):
            yield from read_documents(file, columns)
        return
    if not path.exists():
        raise InputError(f"{path}: no such file")
    with _OPENERS.get(path.suffix, open)(path, "rt", encoding="utf-8-sig") as lines:
        if not is_collection(path):
            yield document_from_text(lines.read(), id=str(path))
            return
        for number, line in enumerate(lines, 1):
            row = json.loads(line)
            keywords = row.get("keywords") or ()
            if isinstance(keywords, str):
                keywords = [keyword.strip() for keyword in keywords.split(",")]
            yield Document(
                row[columns.text or "text"],
                id=str(row.get(columns.id or "id", number)),
                title=row.get(columns.title or "title"),
                keywords=tuple(keywords),
                fields=row,
            )
