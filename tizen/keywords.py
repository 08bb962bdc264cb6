"""Keywords for a hashtag, where the author supplied none."""

import re
from collections import Counter
from functools import lru_cache

from titlecore.text.lexicon import is_content, singular
from titlecore.text.tokens import tokenize
from tizen.names import LONGEST_TEXT, is_common_acronym

_LISTED = re.compile(r"\b(?:key ?words?|index terms)\s*[:—–]\s*([^\n]+?)(?:\.\s|\.?$)", re.I | re.M)
_LONGEST_KEYWORD = 50
# Frequent in abstracts of any topic.
_GENERIC = """
    abstract achieve across approach art based baseline best better demonstrate different existing
    experiment experimental extensive first framework high however improve introduce method new
    novel one outperform paper performance present previous prior problem propose proposed provide
    recent result show significant significantly state state-of-the-art study two use used using
    well work
"""
_GENERIC_WORDS = frozenset(_GENERIC.split())
_VAGUE_ALONE = {"algorithm", "data", "dataset", "learning", "model", "network", "system", "task"}


@lru_cache(maxsize=32)
def find_keyword(text: str) -> str | None:
    """The first entry of a "Keywords:" line, else the phrase that the text repeats most."""
    text = text[:LONGEST_TEXT]
    if listed := _LISTED.search(text):
        first = re.split(r"[,;·]", listed[1])[0].strip()
        if 0 < len(first) <= _LONGEST_KEYWORD:
            return first
    counts: Counter[tuple[str, ...]] = Counter()
    spelling: dict[tuple[str, ...], str] = {}
    tokens = tokenize(text)
    topical = [_is_topical(token.text) for token in tokens]
    for size in (3, 2, 1):
        for start in range(len(tokens) - size + 1):
            if all(topical[start : start + size]):
                run = tokens[start : start + size]
                phrase = tuple(singular(token.key) for token in run)
                counts[phrase] += 1
                spelling.setdefault(phrase, " ".join(token.text for token in run))
    repeated = [phrase for phrase, count in counts.items() if count > 1]
    repeated = [phrase for phrase in repeated if len(phrase) > 1 or phrase[0] not in _VAGUE_ALONE]
    # Two words name a topic better than one, however often the one occurs.
    best = max(repeated, key=lambda phrase: (len(phrase) > 1, counts[phrase]), default=None)
    return spelling[best] if best else None


def hashtag(keyword: str) -> str:
    """`domain transfer` gives `#DomainTransfer`, as in the paper's Table 2."""
    parts = re.findall(r"[^\W_]+(?:\+\+)?", re.sub(r"['’]|\(.*?\)", "", keyword))
    return "#" + "".join(part.capitalize() if part.islower() else part for part in parts)


def _is_topical(word: str) -> bool:
    key = word.lower()
    return (
        len(key) > 1
        and key[0].isalpha()
        and is_content(key)
        and not {key, singular(key)} & _GENERIC_WORDS
        and not is_common_acronym(word)
    )
