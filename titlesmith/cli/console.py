"""Messages for the person at the terminal."""

import re
import sys

# A message quotes file names and cells, which must not break its line or steer the terminal.
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]+")


def one_line(message: str) -> str:
    return _CONTROLS.sub(" ", message).strip()


def say(message: str) -> None:
    print(one_line(message), file=sys.stderr)
