"""The cleaning that every text gets before it is tokenised, in training and in inference."""

import html
import re
import unicodedata

from titlecore.text.credits import strip_credits
from titlecore.text.language import HAN, has_han
from titlecore.text.latex import strip_latex

_INVISIBLE = re.compile(
    r"[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b-\u200f\u202a-\u202e\u2060\ufeff\ufffd\ud800-\udfff™®]"
)
_ENTITY = re.compile(r"&(?:[a-z]{2,8}|#\d{2,6}|#x[0-9a-fA-F]{2,5});")
_TAG = re.compile(r"</?(?:i|b|u|em|strong|sub|sup|p|br|span|a|tt|sc|div)(?: [^<>]{0,200})?/?>")
_EMPHASIS = re.compile(r"(?<![\w*])(\*{1,3}|`)(?=\w)([^*`\n]{1,120}?)(?<=\S)\1|\*\*")
_LINK = re.compile(r"\[([^\]\n]{1,120})\]\(https?://[^)\s]{1,400}\)")
_URL = re.compile(r"(?:https?://|www\.|pic\.twitter\.com/)[!-~]*[A-Za-z0-9/]")
_CITATION = re.compile(
    r" ?\[\d{1,3}(?:[,;–-] ?\d{1,3})*\]"
    r"| ?[(\[](?:[A-Z][\w'-]+(?: et al\.?,?| (?:and|&) [A-Z][\w'-]+,?|,) (?:19|20)\d\d[a-z]?"
    r"(?:; ?)?)+[)\]]"
)
_PAGE_FURNITURE = re.compile(
    r"^(?:AD|ADVERTISEMENT|Advertisement|CLOSE|Story highlights|ANALYSIS/OPINION:|Read More"
    r"|Story Continued Below|Interested in .{1,200}Add Interest"
    r"|(?:Image copyright|Media playback is) .{0,250})$",
    re.MULTILINE,
)
_DATELINE = re.compile(
    r"^(?:[A-Z][A-Za-z ,./]{2,40} )?\((?:CNN|AP|Reuters|AFP)\) ?[-–—]* ?"
    r"|^(?:Story highlights|Play Facebook Twitter Embed) "
    r"|^[A-Z]{4,}[A-Z ]{0,20}(?:, [A-Z][A-Za-z.]{1,12})? ?(?:—|--) ?(?=[A-Z])"
    rf"|^[{HAN}]{{2,14}}\d{{1,2}}月\d{{1,2}}日(?:电|讯|消息) ?(?:\([^()]{{1,30}}\))?",
    re.MULTILINE,
)
_QUOTES_AND_DASHES = [
    (re.compile(r"[’ʼ](?<=[A-Za-z0-9].)(?=[A-Za-z])"), "'"),
    (re.compile("``"), "“"),
    (re.compile("''"), "”"),
    (re.compile("`"), "‘"),
    (re.compile("[‐‑−]"), "-"),
    (re.compile(r"–(?<=\w.)(?=\w)|--(?<=\w--)(?=[A-Z0-9])"), "-"),
    (re.compile(r"-{2,}|[–—―]+| -(?= )"), " — "),
]
_CHINESE = f"{HAN}。、《》【】"
_WRAP_IN_CHINESE = re.compile(rf"\n(?<=[{_CHINESE}]\n)|\n(?=[{_CHINESE}])")


def clean(text: str) -> str:
    """One line of plain text: no markup, links, citations or page furniture."""
    if not text.isascii():
        text = _INVISIBLE.sub("", unicodedata.normalize("NFKC", _INVISIBLE.sub("", text)))
    elif not text.isprintable():
        text = _INVISIBLE.sub("", text)
    if "&" in text:
        text = _ENTITY.sub(lambda match: html.unescape(match.group()), text)
    text = "\n".join(" ".join(line.split()) for line in text.splitlines() if line.strip())
    if "\n" in text:
        text = _PAGE_FURNITURE.sub("", text)
    text = _DATELINE.sub("", text)
    if has_han(text):
        text = strip_credits(text)
    if "\n" in text:
        text = _WRAP_IN_CHINESE.sub("", text).replace("\n", " ")
    text = strip_latex(_TAG.sub("", text))
    if "http" in text or "www." in text or ".com/" in text:
        text = _URL.sub("", _LINK.sub(r"\1", text)).replace("()", "")
    if "*" in text or "`" in text:
        text = _EMPHASIS.sub(lambda match: match.group(2) or "", text)
    if "[" in text or ", 20" in text or ", 19" in text or " al." in text or " & " in text:
        text = _CITATION.sub("", text)
    for pattern, replacement in _QUOTES_AND_DASHES:
        text = pattern.sub(replacement, text)
    return " ".join(text.split())
