"""Inline LaTeX, as abstracts carry it, turned into plain text."""

import re
import unicodedata
from functools import lru_cache

# A price is no formula: a closing dollar follows a non-space and precedes no digit.
_MATH = re.compile(
    r"\$\$([^$]{1,400})\$\$|(?<!\\)\$(?!\s)([^$]{1,300}?)(?<![\s\\])\$(?!\d)"
    r"|(?<!\\)\$ ([^$]{0,100}?[\\_^][^$]{0,100}?) ?\$|\\\((.{1,300}?)\\\)|\\\[(.{1,400}?)\\\]"
)
_DROPPED = re.compile(
    r"~?\\(?:cite\w*|\w*ref|label|url|footnote\w*|thanks|color|textcolor|begin|end|[hv]space)"
    r"\*?(?:\[[^\]]{0,80}\]){0,2}\{(?:[^{}]|\{[^{}]*\}){0,400}\}"
)
_ACCENT = re.compile(r"""\\["'`^~=.](?:\{\\?\w\}|[A-Za-z])|\\[cvuHkr]\{\w\}""")
_FRACTION = re.compile(r"\\[dt]?frac\s*\{([^{}]*)\}\s*\{([^{}]*)\}")
_COMMAND = re.compile(r"\\([A-Za-z]+)(\s*\{(?!\})|\s*)")
_SCRIPT_MARK = re.compile(r" ?(?:(?<!\\)_|(?<!10)\^) ?")
_ESCAPED = re.compile(r"\\([%&#_$])")
_SPACING = re.compile(r"\\[\\,;:! ]|(?<=[\w.])~(?=\w)")


@lru_cache(maxsize=4096)
def _symbol(command: str) -> str:
    from pylatexenc.latex2text import LatexNodes2Text

    try:
        # Empty groups stand in for whatever arguments the command takes.
        text = LatexNodes2Text().latex_to_text(command + "{}{}{}")
    except Exception:  # pylatexenc fails in many ways on arguments that it did not expect
        return ""
    return "".join(mark for mark in text if not unicodedata.combining(mark)).strip()


def _formula(match: re.Match[str]) -> str:
    source = next(group for group in match.groups() if group is not None)
    source = _FRACTION.sub(r"\1/\2", source).replace("^\\circ", "°").replace("^{\\circ}", "°")
    return _SCRIPT_MARK.sub("", _COMMAND.sub(lambda found: _command(found).rstrip(), source))


def _command(match: re.Match[str]) -> str:
    name, after = match.groups()
    symbol = _symbol("\\" + name)
    if after.endswith("{"):
        # Fonts and accents wrap their argument, and only the argument is text.
        return "√" if name == "sqrt" else symbol if symbol.isalpha() else ""
    return symbol + after


def strip_latex(text: str) -> str:
    if "$" not in text and "\\" not in text and "{" not in text:
        return text
    text = _DROPPED.sub("", text)
    text = _ACCENT.sub(lambda match: _symbol(match.group()), text)
    text = _MATH.sub(_formula, text)
    text = _COMMAND.sub(_command, _SPACING.sub(" ", text))
    return re.sub(r"[{}\\]", "", _ESCAPED.sub(r"\1", text))
