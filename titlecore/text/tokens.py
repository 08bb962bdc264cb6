"""Tokens of English and Chinese, each with its place in the text."""

import re
from typing import NamedTuple

from titlecore.text.language import HAN, has_han
from titlecore.text.lexicon import is_word

__all__ = ["CLAUSE_GAP", "SENTENCE_ENDS", "Token", "is_word", "title_keys", "tokenize", "words"]

SENTENCE_ENDS = frozenset(".?!。")
# Chinese headlines separate their clauses with a space.
CLAUSE_GAP = "␣"

_LETTER = rf"[^\W_{HAN}]"
_JOINER = r"[-&+/_^@]|'(?![sS]\b)|\.(?=[a-z0-9])|(?<=\d)[,:](?=\d)|·"
_TOKEN = re.compile(
    r"(?:[A-Za-z]\.){2,}(?!\w)"
    r"|(?:Mrs?|Ms|Dr|Prof|Sens?|Reps?|Gov|Gen|Lt|St|Jr|Inc|vs|al|Fig|Eq)\.(?!\w)"
    r"|(?<=\w)'[sS]\b"
    rf"|{_LETTER}{{1,3}}\([A-Za-z0-9,+]{{1,4}}\)(?:-{_LETTER}+)*"  # f(R), SU(2)-invariant
    rf"|(?:[$€£₹#@]|\.(?<!\S\.)(?=NET))?{_LETTER}+(?:(?:{_JOINER}){_LETTER}+)*"
    rf"(?:\+\+|%|[+#*](?!{_LETTER}))?"
    rf"|[{HAN}]+|\.\.\.+|\S"
)
_STRAIGHT_QUOTES = {'"': "“”", "'": "‘’"}


class Token(NamedTuple):
    text: str
    start: int
    end: int
    key: str
    """What a model sees: lower case, with each quotation mark opening or closing."""


def tokenize(text: str) -> list[Token]:
    """Names such as GPT-4o, C++ and 3.5% stay whole; a possessive 's stands alone."""
    tokens = [
        Token(found, *match.span(), found.lower())
        for match in _TOKEN.finditer(text)
        for found in (match.group(),)
    ]
    if has_han(text):
        tokens = [piece for token in tokens for piece in _segment(token)]
    if '"' in text or "'" in text:
        _direct_quotes(tokens, text)
    return tokens


def _segment(token: Token) -> list[Token]:
    if not has_han(token.text):
        return [token]
    import rjieba

    pieces, start = [], token.start
    for word in rjieba.cut(token.text):
        pieces.append(Token(word, start, start + len(word), word))
        start += len(word)
    return pieces


def _direct_quotes(tokens: list[Token], text: str) -> None:
    opened = False
    for index, token in enumerate(tokens):
        if marks := _STRAIGHT_QUOTES.get(token.text):
            before = text[token.start - 1] if token.start else " "
            # Chinese has no spaces to tell by, so its marks alternate.
            opened = not opened if has_han(before) else before in " ([“‘" or before.isspace()
            tokens[index] = token._replace(key=marks[0 if opened else 1])


def words(text: str) -> list[str]:
    """The keys of a text, without its punctuation."""
    return [token.key for token in tokenize(text) if is_word(token.key)]


def title_keys(title: str) -> list[str]:
    """The keys of a cleaned title, which keeps its clause gaps and loses a final full stop."""
    keys: list[str] = []
    end = 0
    for token in tokenize(title):
        if keys and token.start > end and has_han(token.text) and has_han(keys[-1]):
            keys.append(CLAUSE_GAP)
        keys.append(token.key)
        end = token.end
    return keys[:-1] if keys and keys[-1] in (".", "。") else keys
