"""Tables of A/B tests, labels or counts."""

import json
import lzma
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any


def read_rows(path: Path) -> Iterator[Mapping[str, Any]]:
    with (lzma.open if path.suffix == ".xz" else open)(path, "rt", encoding="utf-8") as lines:
        yield from map(json.loads, lines)
