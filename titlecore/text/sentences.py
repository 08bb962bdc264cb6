"""Sentences of English and Chinese text, with no model to download."""

import re
from functools import cache
from typing import Any

from titlecore.text.language import HAN

# These lead into what follows, so a sentence never ends on one.
_LEADING = """
    e.g i.e eg ie cf viz vs v a.k.a w.r.t s.t approx ca fig figs eq eqs eqn sec secs sect tab ch
    thm prop def lem cor alg ref refs vol pp mr mrs ms dr prof st mt ft gen gov sen sens rep reps
    rev lt col sgt capt maj adm cmdr pres supt hon rs phys lett
"""
# These may end a sentence, or not.
_TRAILING = """
    al etc resp i.i.d a.s a.e inc ltd co corp bros jr sr ph.d u.s u.s.a u.k u.n e.u d.c n.y l.a a.i
    a.m p.m jan feb aug sept sep oct nov dec calif fla ariz colo conn ga ky mich minn okla tenn va
    wis n.c n.j n.h s.c ave blvd dept univ
"""
_OPENERS = """
    The This These That Those There We Our It Its They Their He She His Her In To However But Here
    Then Thus Moreover Furthermore Finally For By As If When While Although An
"""

_PARAGRAPH_BREAK = re.compile(r"\n\s*\n")
_CHINESE_WRAP = re.compile(rf"(?<=[{HAN}，。、；：！？,])[ \t\r]*\n\s*(?=[{HAN}])")
# NFKC turns the wide "！" and "？" into ASCII, so those count too after a Chinese character.
_CHINESE_END = re.compile(
    rf"(?:[。！？]|(?<=[{HAN}”》)])[!?])[。！？!?]*+[”’」』）)]*+(?![》,，、])"
)
_POSSIBLE_END = re.compile(r"[.!?]\S*\s")
# Untrained, Punkt never ends a sentence on an initial or an abbreviation: "a graph G. We show".
_BEFORE_OPENER = re.compile(rf"(?<=[A-Za-z]\.) (?=(?:{'|'.join(_OPENERS.split())})[ ,])")
_LEADS_ON = re.compile(rf"(?<![\w.'’-])(?:{'|'.join(map(re.escape, _LEADING.split()))})\.$", re.I)
_NUMBERED = re.compile(r"\bNos?\. \d")


def split_sentences(text: str) -> list[str]:
    """The sentences in order, each on one line. A blank line ends one; a hard wrap does not."""
    sentences = []
    for paragraph in _PARAGRAPH_BREAK.split(text):
        line = " ".join(_CHINESE_WRAP.sub("", paragraph).split())
        for piece in _CHINESE_END.sub("\\g<0>\n", line).split("\n"):
            sentences += _split_english(piece.strip())
    return [sentence for sentence in sentences if sentence]


def _split_english(text: str) -> list[str]:
    if not _POSSIBLE_END.search(text):
        return [text]
    sentences: list[str] = []
    for proposed in _punkt().tokenize(text):
        for piece in _BEFORE_OPENER.split(proposed):
            if sentences and _continues(sentences[-1], piece):
                sentences[-1] += f" {piece}"
            else:
                sentences.append(piece)
    return sentences


def _continues(before: str, after: str) -> bool:
    # A name such as "Yahoo!", or a quoted question, in the middle of a sentence.
    if before.rstrip("\"'”’)").endswith(("!", "?")) and after[0].islower():
        return True
    return bool(_LEADS_ON.search(before[-12:]) or _NUMBERED.search(f"{before[-5:]} {after[0]}"))


@cache
def _punkt() -> Any:
    from nltk.tokenize.punkt import PunktParameters, PunktSentenceTokenizer

    parameters = PunktParameters()
    parameters.abbrev_types = set(_LEADING.split() + _TRAILING.split())
    return PunktSentenceTokenizer(parameters)
