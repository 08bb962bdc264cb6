"""What can be wrong with a finished title.

A check of the search must not inherit its mistakes, so this reads the printed title with its own
tokens and plurals, and counts capitals afresh instead of trusting a model's vocabulary.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Set
from functools import reduce
from itertools import pairwise

from titlecore.text.language import HAN
from titlecore.text.lexicon import STOP_WORDS
from titlecore.text.normalize import clean
from titlecore.text.tokens import words

# U.S., 3.5 and 1,000 are single words.
_WORD = re.compile(rf"(?:[A-Za-z]\.){{2,}}|[^\W_{HAN}]+(?:(?<=\d)[.,]\d[^\W_{HAN}]*)*")
_COMPOUND = re.compile(rf"(?:{_WORD.pattern})(?:-(?:{_WORD.pattern}))*")
_MID_SENTENCE = re.compile(rf"(?:(?<=[a-z0-9,;] )|(?<=[{HAN}]))[A-Za-z]+")
_LONGEST_COMPOUND = 4
_ENDINGS = (("", ""), ("", "s"), ("", "es"), ("y", "ies"))
_BRACKETS = ("()", "[]", "{}", "（）", "【】", "《》", "「」", "“”")


def capitalised_words(texts: Iterable[str]) -> set[str]:
    """The words, in lower case, that mostly have a capital in mid-sentence."""
    spellings: Counter[str] = Counter()
    for text in texts:
        spellings.update(_MID_SENTENCE.findall(text))
    balance: Counter[str] = Counter()
    for word, count in spellings.items():
        balance[word.lower()] += -count if word.islower() else count
    return set(+balance) - STOP_WORDS


def _plain(text: str) -> str:
    """Cleaning turns LaTeX into letters such as ℓ, which have a plainer form still."""
    return unicodedata.normalize("NFKC", text)


def _folded(word: str) -> str:
    return re.sub(r"[-,]|\.(?!\d)", "", word.casefold())


def _mentions(text: str) -> set[str]:
    """Each word, and each run of words that a hyphen could join."""
    parts = [_folded(word) for word in _WORD.findall(_plain(clean(text)))]
    mentions = set()
    for start, joined in enumerate(parts):
        mentions.add(joined)
        for part in parts[start + 1 : start + _LONGEST_COMPOUND]:
            joined = _joined(joined, part)
            mentions.add(joined)
    return mentions


def _joined(first: str, second: str) -> str:
    """The score 2-1 is not the number 21."""
    return first + "~" * (first[-1].isdigit() and second[0].isdigit()) + second


def _inflections(word: str) -> set[str]:
    return {
        word.removesuffix(old) + new
        for endings in _ENDINGS
        for old, new in (endings, endings[::-1])
        if word.endswith(old)
    }


def unsupported_words(title: str, text: str, capitalised: Set[str]) -> list[str]:
    """The title's names and numbers that the text lacks, allowing for case, plurals and hyphens."""
    mentions = _mentions(text)
    missing = []
    for compound in _COMPOUND.findall(_plain(title)):
        if not mentions.isdisjoint(_inflections(_key(compound))):
            continue
        # A version stays with its name: GPT-3 and a 4 elsewhere do not support GPT-4.
        for part in re.split(r"-(?!\d)", compound):
            marked = any(map(str.isdigit, part)) or any(map(str.isupper, part[1:]))
            is_name = marked or part.lower() in capitalised
            if is_name and mentions.isdisjoint(_inflections(_key(part))):
                missing.append(part)
    return missing


def _key(compound: str) -> str:
    return reduce(_joined, map(_folded, compound.split("-")))


def last_word(title: str) -> str:
    """In lower case, unless it is an acronym such as US or IT, or a label such as Plan A."""
    keys = words(title)
    printed = _WORD.findall(title)[-1:]
    if keys and printed and printed[0].lower() == keys[-1] and printed[0].isupper():
        return printed[0]
    return keys[-1] if keys else ""


def repeats_phrase(title: str) -> bool:
    """Two words that come twice, or one that follows itself."""
    pairs = list(pairwise(words(title)))
    return len(set(pairs)) < len(pairs) or any(first == second for first, second in pairs)


def leaves_bracket_open(title: str) -> bool:
    """Double quotation marks count. Single ones cannot be told from apostrophes."""
    unclosed = (
        title.count(opener) > title.count(closer) for opener, closer in map(tuple, _BRACKETS)
    )
    return any(unclosed) or title.count('"') % 2 == 1
