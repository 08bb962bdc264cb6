"""A seeded sample of a model's first titles, each with its text, to be read and judged."""

import random

from harness import documents, parser_for, positive


def main() -> None:
    from titlesmith import Titler

    parser = parser_for(__doc__, peers=False)
    add = parser.add_argument
    add("--model", required=True, help="a shipped model or a model folder")
    add("--split", choices=("valid", "test"), default="test", help="look for faults on valid")
    add("--count", type=positive, default=100, help="records to draw")
    add("--seed", type=int, default=0, help="decides which")
    arguments = parser.parse_args()
    records = list(documents(arguments.data, arguments.split))
    drawn = random.Random(arguments.seed).sample(records, min(arguments.count, len(records)))
    suggestions = Titler(arguments.model).titles(drawn)
    for number, (record, suggestion) in enumerate(zip(drawn, suggestions, strict=True), 1):
        title = suggestion.title or f"({suggestion.error})"
        print(f"{number}. {record.id}\n{title}\n{' '.join(record.text.split())}\n")


if __name__ == "__main__":
    main()
