"""Texts as hashed n-grams. A whole batch is hashed at once, so scoring needs only NumPy.

A shipped scorer's weights are tied to everything here: after any change, rebuild them all.
"""

import re
import unicodedata
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

BUCKET_BITS = 17
BUCKETS = 1 << BUCKET_BITS

_MIX = np.uint64(0x9E3779B97F4A7C15)
_PLAIN_MARKS = str.maketrans("‘’“”–—", "''\"\"--")
_TOKEN = re.compile(r"[\u3400-\u9fff]|[^\W\u3400-\u9fff]+(?:['-][^\W\u3400-\u9fff]+)*|\S")
_INNER_CAPITAL = re.compile(r"[^-][A-Z]")
_SUFFIX = re.compile(r"(?<=...)(ing|ion|ed|ly|ive|al|ic|ble|ity|er|s)$")
# Not the shared stop list: that one may change without every scorer being refitted.
_FUNCTION_WORDS = frozenset(
    re.findall(
        r"[a-z]+|\S",
        """a about across after against all an and any are as at be before better between beyond
        but by can do does even every few for from how i if in into is it its just less like many
        more most much my need no not of on one only or our over should so some than that the
        their they this through to too toward towards two under up using versus via vs we what
        when where which who why will with within without you your
        的了着过吗呢吧啊啦呀么这那哪谁啥何怎什为你我他她它们咱不没别无未太最很真更竟却才就都还
        也又再已将被把让给是有在和与或但因如果能会要该可想看说称些个只到从对于等及后前""",
    )
)


def _normal(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).translate(_PLAIN_MARKS).split())


def _code(symbol: str) -> int:
    return zlib.crc32(symbol.encode("utf-8", "replace"))


def shape_of(token: str) -> str:
    """A function word or a mark as itself; any other word without its meaning."""
    word = token.lower()
    if word in _FUNCTION_WORDS or not word[0].isalnum():
        return word
    if "\u3400" <= word <= "\u9fff":
        return "<character>"
    if word[0].isdigit():
        return "<number>"
    if _INNER_CAPITAL.search(token):
        return "<name>"
    if "-" in word:
        return "<compound>"
    if suffix := _SUFFIX.search(word):
        return f"<-{suffix[1]}>"
    return "<short>" if len(word) < 7 else "<long>"


@lru_cache(maxsize=1 << 16)
def _shape_code(token: str) -> int:
    return _code(shape_of(token))


def _characters(text: str) -> np.ndarray:
    return np.frombuffer(f"\2{text.lower()}\3".encode("utf-32-le", "replace"), dtype="<u4")


def _words(text: str) -> np.ndarray:
    return np.array([2, *map(_code, _TOKEN.findall(text.lower())), 3], dtype=np.uint32)


def _shapes(text: str) -> np.ndarray:
    tokens = _TOKEN.findall(text)
    # The opening symbol carries the length, in steps of three tokens.
    return np.array([4 + min(len(tokens) // 3, 12), *map(_shape_code, tokens), 3], dtype=np.uint32)


@dataclass(frozen=True)
class _Grams:
    symbols: Callable[[str], np.ndarray]
    shortest: int
    longest: int


FEATURES = {
    "letters": _Grams(_characters, 1, 6),
    "characters": _Grams(_characters, 1, 2),
    "words": _Grams(_words, 1, 2),
    "form": _Grams(_shapes, 1, 2),
}


def hashed_grams(texts: Sequence[str], features: str) -> tuple[np.ndarray, np.ndarray]:
    """The text's index and the bucket of each distinct n-gram, sorted. `texts` is not empty."""
    grams = FEATURES[features]
    sequences = [grams.symbols(_normal(text)) for text in texts]
    symbols = np.concatenate(sequences).astype(np.uint64)
    owner = np.repeat(np.arange(len(texts)), [len(sequence) for sequence in sequences])
    hashes = np.ones(len(symbols) + 1, dtype=np.uint64)
    found = []
    for size in range(1, grams.longest + 1):
        hashes = (hashes[:-1] ^ symbols[size - 1 :]) * _MIX
        hashes ^= hashes >> np.uint64(29)
        if size >= grams.shortest:
            rows = owner[: len(hashes)]
            buckets = ((hashes * _MIX) >> np.uint64(64 - BUCKET_BITS)).astype(np.int64)
            found.append((rows * BUCKETS + buckets)[rows == owner[size - 1 :]])
    keys = np.sort(np.concatenate(found))
    keys = keys[np.diff(keys, prepend=-1) > 0]
    return keys >> BUCKET_BITS, keys & (BUCKETS - 1)


def unit_values(rows: np.ndarray, buckets: np.ndarray, rarity: np.ndarray) -> np.ndarray:
    """Each n-gram's inverse document frequency, scaled so that every text has length one."""
    values = rarity[buckets]
    lengths = np.sqrt(np.bincount(rows, values * values))
    return values / np.maximum(lengths, 1e-9)[rows]
