"""Values as the text of spreadsheet cells, none of which can act as a formula."""

import re
from typing import Any

from titlesmith.batch.journal import json_line

# Spreadsheets skip leading blanks, and Chinese and Japanese ones accept full-width signs.
_FORMULA_START = re.compile(r"[\t\r]|[\s\x00-\x1f\ufeff\u200b]*[=+\-@＝＋－＠].", re.DOTALL)
_SIGNED_NUMBER = re.compile(r" *[-+][.,]?[0-9][0-9.,]*([eE][-+]?[0-9]+)?%? *")


def cell_text(value: Any) -> str:
    if value is None:
        return ""
    return json_line(value) if isinstance(value, list | dict | bool) else str(value)


def looks_like_formula(text: str) -> bool:
    return bool(_FORMULA_START.match(text)) and not _SIGNED_NUMBER.fullmatch(text)


def inert_text(value: Any) -> str:
    """For CSV, which has no types: a leading apostrophe tells a spreadsheet that this is text."""
    text = cell_text(value)
    return f"'{text}" if looks_like_formula(text) else text
