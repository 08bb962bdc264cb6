"""Training, from a corpus to a model folder."""

import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from titlecore.corpus.reading import Columns
from titlecore.errors import ConfigError
from titlecore.training.budget import Budget
from titlesmith.families import CONFIGS
from titlesmith.model_folder import ModelFolder
from titlesmith.training.plan import SAMPLE, Plan, check_out, choose_settings

__all__ = ["train"]

_DEMONSTRATION_STEPS = 150
_USUAL_EPOCHS = 3


def _to_stderr(line: str) -> None:
    from tqdm import tqdm

    tqdm.write(line, file=sys.stderr)


def train(
    model: str | None = None,
    data: str | Path | None = None,
    out: str | Path | None = None,
    *,
    preset: str | None = None,
    minutes: float | None = None,
    steps: int | None = None,
    epochs: float | None = None,
    start_from: str | Path | None = None,
    seed: int = 0,
    settings: Mapping[str, Any] | None = None,
    columns: Columns = Columns(),
    signal_column: str | None = None,
    attractive_above: str | None = None,
    scorer: str | Path | None = None,
    strategy: str = "auto",
    report: Callable[[str], None] = _to_stderr,
) -> Path:
    """Train "dahg" or "tizen", and return the folder, which `Titler` opens.

    The arguments are those of train.py. The same call resumes a run that was stopped.
    """
    start = None if start_from is None else ModelFolder.find(start_from)
    family = model or (start.description.family if start else "dahg")
    if family not in CONFIGS:
        raise ConfigError(f"unknown model {family!r}: choose from {', '.join(CONFIGS)}")
    if not 0 <= seed < 2**31:
        raise ConfigError(f"the seed must be from 0 to {2**31 - 1}, not {seed}")
    if minutes is None and steps is None and epochs is None:
        steps, epochs = (_DEMONSTRATION_STEPS, None) if data is None else (None, _USUAL_EPOCHS)
    corpus_name = "demo" if data is None else Path(data).resolve().name.split(".")[0]
    plan = Plan(
        family=family,
        data=SAMPLE if data is None else data,
        out=Path(out or Path("runs") / f"{family}-{corpus_name}"),
        settings=choose_settings(family, preset, settings or {}, start, data is None),
        budget=Budget(minutes, steps, epochs),
        start=start,
        seed=seed,
        columns=columns,
        signal_column=signal_column,
        attractive_above=attractive_above,
        scorer=None if scorer is None else Path(scorer),
        strategy=strategy,
        changes=settings or {},
    )
    check_out(plan.out, start)

    from titlesmith.training.run import run

    run(plan, report)
    return plan.out
