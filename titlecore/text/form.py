"""The form of a title: plain, a question, or in two parts."""

import re
from collections.abc import Sequence
from typing import Literal

from titlecore.text.language import has_han
from titlecore.text.lexicon import (
    ARTICLES,
    AUXILIARIES,
    CHINESE_QUESTION_WORDS,
    PREPOSITIONS,
    QUESTION_WORDS,
    VERBS,
    is_word,
    singular,
)
from titlecore.text.normalize import clean
from titlecore.text.tokens import title_keys

Form = Literal["plain", "question", "colon"]
FORMS: tuple[Form, ...] = ("plain", "question", "colon")

_CLAUSE_ENDS = frozenset(":?!.—;")
_LINKING = frozenset(["am", "is", "are", "was", "were", "isn't", "aren't", "has", "have", "had"])
_ASKING_ADVERBS = frozenset(["how", "why", "when", "where"])
_BEFORE_A_NOUN = ARTICLES | PREPOSITIONS | {"and", "or"}
_PREDICATE = re.compile(
    r"\w{3,}(?:ed|able|ible|ful|ive|ous|cient|stent)|good|bad|better|best|worse|robust|ready|safe"
    r"|fair|necessary|real|dead|right|wrong|true|optimal|universal|aware|over|next|back|hard|legal"
)
_A_NOT_A = re.compile(r"(.)[不没]\1")


def _clauses(keys: Sequence[str]) -> list[tuple[list[str], str]]:
    """Each clause's words, and the mark that ends it."""
    clauses: list[tuple[list[str], str]] = []
    clause: list[str] = []
    for key in [*keys, ""]:
        if key in _CLAUSE_ENDS or not key:
            if clause:
                clauses.append((clause, key))
            clause = []
        elif is_word(key):
            clause.append(key)
    return clauses


def _asks(clause: list[str], mark: str) -> bool:
    if any(map(has_han, clause)):
        asking = CHINESE_QUESTION_WORDS.intersection(clause) or _A_NOT_A.search("".join(clause))
        return bool(asking) and mark == "?"
    if len(clause) < 2:
        return False
    if clause[0] in QUESTION_WORDS and clause[1] in AUXILIARIES:
        return True
    # "May resigns" and "When Models Fail" open like questions, so these need the mark as well.
    return mark == "?" and (clause[0] in AUXILIARIES or clause[0] in QUESTION_WORDS)


def form_of_keys(keys: Sequence[str]) -> Form:
    """A question is known by its syntax: a mark added to a statement does not make one."""
    if any(_asks(clause, mark) for clause, mark in _clauses(keys)):
        return "question"
    return "colon" if ":" in keys[1:-1] else "plain"


def lacks_verb(keys: Sequence[str]) -> bool:
    """Whether the last clause opens as an English question, and is not yet a whole one."""
    clause = _clauses(keys)[-1][0] if keys and is_word(keys[-1]) else []
    if not clause or not (clause[0] in AUXILIARIES or clause[0] in QUESTION_WORDS):
        return False
    place = next((place for place, word in enumerate(clause) if word in AUXILIARIES), None)
    if place is None:
        if clause[1:2] == ["to"]:
            return len(clause) < 3
        return clause[0] in _ASKING_ADVERBS or not VERBS.intersection(map(singular, clause[1:]))
    # An opening auxiliary needs a subject first. After "what", the subject may be that word.
    rest = clause[place + (1 if place else 2) :]
    auxiliary, before = clause[place], clause[-len(rest) - 1 : -1]
    if auxiliary in _LINKING and place:
        return not rest
    return not any(
        last not in _BEFORE_A_NOUN and _completes(auxiliary, word, after)
        for last, word, after in zip(before, rest, [*rest[1:], ""], strict=False)
    )


def _completes(auxiliary: str, word: str, after: str) -> bool:
    if auxiliary not in _LINKING:
        return word in VERBS and not (word == "be" and auxiliary.startswith("do"))
    # Before a noun, an adjective or a participle is still part of the subject.
    is_predicate = _PREDICATE.fullmatch(word) and (not after or after in PREPOSITIONS)
    return bool(is_predicate) or word in (*ARTICLES, "enough", "all", "really", "worth")


def is_whole_question(title: str) -> bool:
    """Stricter than its form: "Can Sleep in Small Networks?" only opens as a question does."""
    return any(
        _asks(clause, mark) and not lacks_verb(clause)
        for clause, mark in _clauses(title_keys(clean(title)))
    )


def form_of(title: str) -> Form:
    return form_of_keys(title_keys(clean(title)))


def has_form(title: str, form: str) -> bool:
    if form == "question":
        return is_whole_question(title)
    return bool(title) and form_of(title) == form


def _opening(word: str) -> str:
    for name, members in (
        ("article", ARTICLES),
        ("preposition", PREPOSITIONS),
        ("asking", QUESTION_WORDS),
        ("auxiliary", AUXILIARIES),
    ):
        if word in members:
            return name
    return "gerund" if word.endswith("ing") else "word"


def pattern_of(keys: Sequence[str]) -> str:
    """A finer class than the form: titles of one pattern can stand in for each other's style."""
    clauses = _clauses(keys)
    if not clauses:
        return "empty"
    form, first = form_of_keys(keys), clauses[0][0]
    marks = "".join(mark for mark in "?!" if mark in keys)
    if form == "question":
        parts = "alone" if len(clauses) == 1 else "first" if _asks(*clauses[0]) else "last"
        return f"question {parts} {_opening(first[0]) if parts != 'last' else ''}"
    count = sum(len(clause) for clause, _ in clauses)
    short, long = (8, 14) if any(map(has_han, first)) else (6, 11)
    length = "short" if count <= short else "long" if count >= long else "medium"
    if form == "colon":
        lead = "name" if len(first) == 1 else "phrase"
        return f"colon{marks} {length} {lead} {_opening(clauses[-1][0][0])}"
    return f"plain{marks} {length} {_opening(first[0])}"
