"""Tokens as the arrays that a network reads, and titles as the ids that it writes.

A title's ids are *extended*: below the output size they are vocabulary words, and
`output size + i` is the word first seen at position i of the document.
"""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from titlecore.text.language import has_han
from titlecore.text.lexicon import is_content, is_word, singular
from titlecore.text.tokens import SENTENCE_ENDS, Token
from titlecore.text.vocabulary import (
    MASKED_GERUND,
    MASKED_NUMBER,
    MASKED_WORD,
    UNKNOWN,
    Vocabulary,
)

_SUFFIXES = """ing ed tion sion ment ness ity ance ence ism ist er or al ic ive ous able ible ful
less ly ary ize ate ent ant ics ies ss es s y e""".split()  # noqa: SIM905
_COUNT_STEPS = (2, 3, 4, 5, 7, 10)
_SENTENCES = 12
# Shape, ending, count with first mention, and sentence: each has its own range of feature ids.
_RANGES = (16, len(_SUFFIXES) + 7, 2 * (len(_COUNT_STEPS) + 1), _SENTENCES)
_OFFSETS = np.cumsum((0, *_RANGES[:-1]), dtype=np.uint8)
FEATURES_PER_TOKEN = len(_RANGES)
FEATURE_COUNT = sum(_RANGES)


@lru_cache(maxsize=1 << 17)
def _traits(text: str) -> tuple[int, int, str]:
    """A spelling's shape and ending, and the word that it counts as."""
    key = text.lower()
    if not is_word(text):
        shape = 0
    elif not any(character.isalpha() for character in text):
        shape = 1
    elif any(character.isdigit() for character in text):
        shape = 2 if text == key else 3
    elif text == key:
        shape = 4
    else:
        shape = 5 if text.istitle() or text == text.capitalize() else 6 if text.isupper() else 7
    if has_han(text):
        ending = len(_SUFFIXES) + min(len(text), 4)
    elif len(key) <= 2:
        ending = len(_SUFFIXES) + 4 + min(len(key), 2)
    else:
        endings = (index for index, suffix in enumerate(_SUFFIXES) if key.endswith(suffix))
        ending = next(endings, len(_SUFFIXES))
    return shape + 8 * ("-" in text[1:]), ending, singular(key)


@dataclass(frozen=True)
class Source:
    """The opening of a document, encoded."""

    tokens: Sequence[Token]
    words: np.ndarray
    """[S] input ids."""
    copies: np.ndarray
    """[S] the extended id that pointing at each position writes."""
    features: np.ndarray
    """[S, FEATURES_PER_TOKEN] feature ids."""
    extended: dict[str, int]
    """The extended id of each key that it holds."""


def encode_source(tokens: Sequence[Token], vocabulary: Vocabulary, limit: int) -> Source:
    """Counts cover the whole document, though only `limit` tokens are read."""
    traits = [_traits(token.text) for token in tokens]
    counts = Counter([counted for _, _, counted in traits])
    read = tokens[:limit]
    extended: dict[str, int] = {}
    input_ids: dict[str, int] = {}
    features: list[int] = []
    sentence = 0
    for position, (token, (shape, ending, counted)) in enumerate(zip(read, traits, strict=False)):
        key = token.key
        first = key not in extended
        if first:
            known = vocabulary.output_id(key)
            extended[key] = vocabulary.output_size + position if known == UNKNOWN else known
            input_ids[key] = vocabulary.input_id(key)
        features += (
            shape,
            ending,
            2 * bisect_right(_COUNT_STEPS, counts[counted]) + first,
            sentence,
        )
        if key in SENTENCE_ENDS and sentence < _SENTENCES - 1:
            sentence += 1
    return Source(
        tokens=read,
        words=np.array([input_ids[token.key] for token in read], np.int32),
        copies=np.array([extended[token.key] for token in read], np.int32),
        features=np.array(features, np.uint8).reshape(-1, FEATURES_PER_TOKEN) + _OFFSETS,
        extended=extended,
    )


def encode_target(
    keys: Sequence[str], extended: dict[str, int], vocabulary: Vocabulary
) -> list[int]:
    """Extended ids. A compound that cannot be written whole is written in parts, if it can be."""

    def lookup(key: str) -> int:
        return extended.get(key) or vocabulary.output_id(key)

    def in_parts(key: str) -> list[int]:
        if not has_han(key):
            return [lookup(part) for part in key.replace("-", " - ").split()]
        for length in range(len(key), 0, -1):
            if lookup(key[:length]) != UNKNOWN:
                return [lookup(key[:length]), *in_parts(key[length:])]
        return [UNKNOWN]

    ids: list[int] = []
    for key in keys:
        parts = [lookup(key)] if lookup(key) != UNKNOWN else in_parts(key)
        ids += [UNKNOWN] if UNKNOWN in parts else parts
    return ids


def encode_skeleton(keys: Sequence[str], vocabulary: Vocabulary) -> list[int]:
    """A title with its content words masked: its style, and little of its topic."""

    def masked(key: str) -> int:
        if key[0].isdigit():
            return MASKED_NUMBER
        return MASKED_GERUND if key.endswith("ing") else MASKED_WORD

    return [masked(key) if is_content(key) else vocabulary.input_id(key) for key in keys]
