"""Whether fine-tuning on a few hundred of one source's titles helps on its other titles."""

import json
import tempfile
from itertools import islice
from pathlib import Path

from harness import parser_for


def main() -> None:
    import titlesmith
    from titlecore.corpus.splits import open_corpus

    parser = parser_for(__doc__, peers=False)
    parser.add_argument("--source", required=True, help="one that the model has not seen")
    parser.add_argument("--from", dest="start", required=True, metavar="MODEL")
    parser.add_argument("--records", type=int, default=300)
    arguments = parser.parse_args()

    corpus = open_corpus(arguments.data)
    with tempfile.TemporaryDirectory() as scratch:
        data = Path(scratch, "house")
        data.mkdir()
        for split in ("train", "valid", "test"):
            own = (d for d in corpus.documents(split) if d.fields.get("source") == arguments.source)
            records = [dict(document.fields) for document in islice(own, arguments.records)]
            lines = "".join(json.dumps(record) + "\n" for record in records)
            (data / f"{split}.jsonl").write_text(lines, encoding="utf-8")
        tuned = titlesmith.train(data=data, out=Path(scratch, "tuned"), start_from=arguments.start)
        evaluation = titlesmith.evaluate(data, models=[tuned, arguments.start])
    (group,) = evaluation.groups
    for name, result in zip(("after", "before"), group.results, strict=True):
        print(f"ROUGE-L {name}: {result.rougeL:.1f} on {group.records} test records")
    for difference in group.differences:
        print(f"{difference.metric} lead: {difference.lead:.1f}, p = {difference.p_value:.4f}")
    for warning in evaluation.warnings:
        print(f"warning: {warning}")


if __name__ == "__main__":
    main()
