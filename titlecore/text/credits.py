"""Bylines and photo credits in Chinese news, whose names would otherwise be copied into titles."""

import re

from titlecore.text.language import HAN

_OUTLET = rf"[{HAN}·]{{0,10}}(?:社|报|网|新闻|财经|客户端|台) ?(?:见习|特约|特派)?"
_ROLE = "(?:记者|作者|撰文|撰稿|编辑|校对|校稿|来源|出品|题图|实习生)"
_NAME = f"[{HAN}]{{2,3}}"
_LINE = (
    rf"(?:{_OUTLET}|责任)?(?:{_ROLE} ?[:/|丨]|文 ?[/|丨])[^。?!“”()\n]{{1,30}}"
    r"(?:\([^()\n]{1,80}\))?"
    rf"|(?:{_OUTLET})?{_ROLE}(?:{_NAME}|(?: {_NAME}){{1,6}})"
    rf"|{_OUTLET}记者(?:{_NAME}){{2,3}}"
)
_BRACKETED = rf"[(【][{HAN} -]{{0,16}}(?:记者|文/)[{HAN} 、]{{2,20}}[)】]"
_CREDIT = re.compile(
    # A text of one line may be a title, as 记者被打 is.
    rf"^[◎□]?(?:{_LINE})\n|(?<=\n)[◎□]?(?:{_LINE})\Z"
    rf"|(?:^[{HAN}]{{2,10}}(?:讯|消息|报道) ?)?{_BRACKETED}:?"
    rf"|(?:^|(?<=[。 ]))(?:{_OUTLET})?记者 ?{_NAME} ?/?摄(?=\s|$)",
    re.MULTILINE,
)


def strip_credits(text: str) -> str:
    """`text` is in NFKC, and still has its lines."""
    return _CREDIT.sub("", text)
