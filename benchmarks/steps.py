"""Reading the batches, and timing steps on them, alike for every framework."""

from collections.abc import Callable
from itertools import cycle, islice
from pathlib import Path

import numpy as np
from side import Json, seconds_each

Arrays = dict[str, np.ndarray]

PLAIN_INPUTS = ("words", "copies", "features", "target")
_CHECKED_ROWS = 4


def read_batches(job: Json, plain: bool = True) -> list[Arrays]:
    """`plain` leaves out the prototypes and the rest that only DAHG reads."""
    batches = []
    for file in sorted(Path(job["folder"]).glob("batch-*.npz")):
        with np.load(file) as arrays:
            names = PLAIN_INPUTS if plain else arrays
            batches.append({name: arrays[name][: job.get("rows")] for name in names})
    return batches


def rows_to_check(job: Json) -> Arrays:
    """Those on which the sides must agree."""
    return read_batches(job | {"rows": _CHECKED_ROWS})[0]


def time_steps(step: Callable[[Arrays], None], batches: list[Arrays], job: Json) -> Json:
    seconds = seconds_each(step, islice(cycle(batches), job["warm_up"] + job["steps"]))
    rows = len(batches[0]["words"])
    return {"first": seconds[0], "seconds": seconds[job["warm_up"] :], "rows": rows}
