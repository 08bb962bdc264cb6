"""Examples a second in whole training steps: ours, stock Keras, PyTorch, and full DAHG.

Exits 1 if a side fails, or if a peer is not the same network as ours.
"""

import argparse
import math
import statistics
import sys
import tempfile

from harness import Run, SideError, parser_for, positive, run_side, run_sides, say
from side import Json
from tables import figure, gigabytes, print_machine, print_table, ratio_cells

NAMES = {
    "ours": "Our pointer-generator",
    "stock-xla": "Stock Keras LSTMs, XLA on",
    "stock": "Stock Keras LSTMs, XLA off",
    "torch": "PyTorch, float32",
    "torch-bfloat16": "PyTorch, bfloat16",
    "dahg": "Our full DAHG",
}
STOCK = ("stock-xla", "stock")
OVER_STOCK, OVER_TORCH, DAHG_OVER_OURS = 1.5, 1.0, 0.5
TOLERANCE = 1e-3


def _arguments() -> argparse.Namespace:
    parser = parser_for(__doc__)
    add = parser.add_argument
    others = [name for name in NAMES if name != "ours"]
    add("--against", nargs="*", choices=others, default=others, help="the sides beside ours")
    add("--steps", type=positive, default=12, help="timed steps, each on its own batch")
    add("--warm-up", type=positive, default=2, help="steps before those; the first compiles")
    add("--bfloat16-steps", type=positive, default=1, help="timed steps of PyTorch in bfloat16")
    add("--bfloat16-rows", type=positive, help="cut its batches to so many rows")
    add("--precision", choices=("auto", "float32", "mixed"), default="auto", help="as train.py's")
    add("--set", action="append", default=[], metavar="KEY=VALUE", help="for every side")
    return parser.parse_args()


def _sides(arguments: argparse.Namespace, job: Json) -> dict[str, tuple[str, Json, str | None]]:
    plain = job | {"preset": "pointer-generator"}
    stock = plain | {"stock": True}
    brief = {"warm_up": 1, "steps": arguments.bfloat16_steps, "rows": arguments.bfloat16_rows}
    sides = {
        "ours": ("keras_steps.py", plain | {"export": True}, None),
        "stock-xla": ("keras_steps.py", stock | {"compile": True}, None),
        "stock": ("keras_steps.py", stock | {"compile": False}, None),
        "torch": ("torch_steps.py", job, arguments.peer_python),
        "torch-bfloat16": ("torch_steps.py", job | brief | {"mixed": True}, arguments.peer_python),
        "dahg": ("keras_steps.py", job | {"preset": "default"}, None),
    }
    return {name: side for name, side in sides.items() if name in ("ours", *arguments.against)}


def difference(ours: Json, theirs: Json) -> str | None:
    """From the same weights and rows, the same network has the same loss and gradients."""
    if ours["parameters"] != theirs["parameters"]:
        return f"it has {theirs['parameters']:,} parameters, and ours has {ours['parameters']:,}"
    if not math.isclose(ours["loss"], theirs["loss"], rel_tol=TOLERANCE):
        return f"its loss is {theirs['loss']}, and ours is {ours['loss']}"
    for own, other in zip(sorted(ours["norms"]), sorted(theirs["norms"]), strict=True):
        if not math.isclose(own, other, rel_tol=TOLERANCE, abs_tol=1e-6):
            return f"a weight's gradient has the norm {other}, and ours has {own}"
    return None


def _report(runs: dict[str, Run], shape: Json) -> None:
    speeds = {
        name: run.answer["rows"] / statistics.median(run.answer["seconds"])
        for name, run in runs.items()
    }
    best_stock = max((name for name in STOCK if name in runs), key=speeds.__getitem__, default="")
    targets = {best_stock: OVER_STOCK, "torch": OVER_TORCH}
    rows = []
    for name, run in runs.items():
        answer, compared = run.answer, ["", ""]
        if name == "dahg":
            compared = ratio_cells(speeds[name] / speeds["ours"], DAHG_OVER_OURS)
        elif name != "ours":
            compared = ratio_cells(speeds["ours"] / speeds[name], targets.get(name))
        rows.append(
            [
                NAMES[name],
                f"{answer['parameters']:,}",
                f"{len(answer['seconds'])} of {answer['rows']} rows",
                f"{figure(answer['first'])} s",
                figure(speeds[name]),
                gigabytes(run.peak_bytes),
                *compared,
            ]
        )
    header = ["Side", "Parameters", "Timed steps", "First step", "Examples a second"]
    print_table([*header, "Peak memory", "Ratio", "Target"], rows)
    print(
        "The ratio is our pointer-generator over a peer, and full DAHG over our pointer-generator. "
        f"Batches have {shape['source']} source and {shape['title']} title tokens. "
        f"Keras ran with {runs['ours'].answer['setup']}."
    )
    print_machine(run.answer["peer"] for run in runs.values() if "peer" in run.answer)


def main() -> int:
    arguments = _arguments()
    changes = dict(change.partition("=")[::2] for change in ["optimizer=adam", *arguments.set])
    with tempfile.TemporaryDirectory() as folder:
        job = {"folder": folder, "changes": changes, "precision": arguments.precision}
        job |= {"steps": arguments.steps, "warm_up": arguments.warm_up}
        try:
            shape = run_side("real_batches.py", job | {"data": arguments.data}).answer
        except SideError as error:
            sys.exit(str(error))
        sides = _sides(arguments, job)
        runs = run_sides(sides)
    if "ours" not in runs:
        return 1
    for name in [name for name in runs if name != "dahg"]:
        if found := difference(runs["ours"].answer, runs[name].answer):
            say(f"{name}: left out, because it is not our network: {found}")
            del runs[name]
    _report(runs, shape)
    return int(len(runs) < len(sides))


if __name__ == "__main__":
    sys.exit(main())
