"""Measure the tables of docs/results.md, and write each between its markers there."""

import re
import sys
from pathlib import Path

from harness import parser_for, say
from local_server import ROOT
from result_tables import TABLES, Setting

PAGE = ROOT / "docs" / "results.md"


def with_table(page: str, name: str, table: str) -> str:
    marked = re.compile(rf"(<!-- {re.escape(name)} -->\n).*?(<!-- end -->)", re.DOTALL)
    page, found = marked.subn(lambda match: f"{match[1]}{table.strip()}\n{match[2]}", page)
    if found != 1:
        sys.exit(f"{PAGE}: it must have the marker <!-- {name} --> once")
    return page


def main() -> None:
    from titlecore.files import write_text

    parser = parser_for(__doc__, data="a folder that holds papers, news-en and news-zh")
    add = parser.add_argument
    add("--only", nargs="+", choices=TABLES, default=list(TABLES), help="the tables to measure")
    add("--runs", type=Path, default=Path("runs/results"), help="where the trials are trained")
    arguments = parser.parse_args()
    setting = Setting(Path(arguments.data), arguments.runs, arguments.peer_python)
    for name in arguments.only:
        say(f"Measuring {name}...")
        table = TABLES[name](setting)
        write_text(PAGE, with_table(PAGE.read_text(encoding="utf-8"), name, table))


if __name__ == "__main__":
    main()
