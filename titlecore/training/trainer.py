"""The training loop. It owns devices, validation and logs, and knows neither paper."""

import math
import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import tensorflow as tf
from tqdm import tqdm

from titlecore.errors import TrainingError
from titlecore.nn.network import TitleNetwork
from titlecore.training.batches import Batches
from titlecore.training.budget import Budget
from titlecore.training.step import TrainingStep

_LOG_EVERY = 25
_LONGEST_BAD_STREAK = 10


@dataclass
class Position:
    """How far a run has come."""

    step: int = 0
    seconds: float = 0.0
    validations: int = 0
    best_loss: float = math.inf
    since_best: int = 0
    skipped: int = 0


class Trainer:
    def __init__(
        self,
        network: TitleNetwork,
        batches: Batches,
        budget: Budget,
        strategy: tf.distribute.Strategy,
        folder: Path,
        keep_best: Callable[[], None],
        report: Callable[[str], None],
    ) -> None:
        self.network, self.settings, self.batches = network, network.settings, batches
        self.budget, self.keep_best, self.report = budget, keep_best, report
        with strategy.scope():
            self.update = TrainingStep(network, strategy, batches.seed)
        self.position = Position()
        self.writer = tf.summary.create_file_writer(str(folder / "logs"))
        self._measure = tf.function(
            lambda batch: network.measure(batch, None, tf.constant(1.0)), autograph=False
        )

    @property
    def progress(self) -> float:
        at = self.position
        return self.budget.progress(at.step, at.seconds, self.batches.steps_per_epoch)

    def run(self) -> Position:
        at, patience = self.position, self.settings.patience
        recent: dict[str, list[float]] = defaultdict(list)
        streak = 0
        layout = "{l_bar}{bar}| {elapsed}<{remaining}{postfix}"
        with tqdm(total=1.0, desc="Training", bar_format=layout, disable=None) as bar:
            while self.progress < 1 and not (patience and at.since_best >= patience):
                started = time.monotonic()
                measured = self.update(self.batches.at(at.step), at.step, self.progress)
                spent = time.monotonic() - started
                at.step += 1
                streak = 0 if measured else streak + 1
                at.skipped += not measured
                if streak >= _LONGEST_BAD_STREAK:
                    raise TrainingError(
                        f"the loss was not finite for {streak} steps in a row, up to step "
                        f"{at.step}; try a lower learning_rate"
                    )
                for name, value in (measured or {}).items():
                    recent[name].append(value)
                recent["seconds"].append(spent)
                due = self.progress * self.settings.validations >= at.validations + 1
                if due or at.step % _LOG_EVERY == 0:
                    bar.set_postfix_str(self._log(recent), refresh=False)
                if due:
                    self._validate()
                at.seconds += time.monotonic() - started
                bar.update(self.progress - bar.n)
        if not due:
            self._validate()
        self.writer.close()
        return at

    def _write(self, scalars: dict[str, float]) -> None:
        with self.writer.as_default(step=self.position.step):
            for name, value in scalars.items():
                tf.summary.scalar(name, value)

    def _log(self, recent: dict[str, list[float]]) -> str:
        means = {name: float(np.mean(values)) for name, values in recent.items()}
        recent.clear()
        speed = means["speed/examples_per_second"] = self.settings.batch_size / means.pop("seconds")
        self._write(means | {"speed/skipped_steps": self.position.skipped})
        return f"loss {means.get('loss/title', math.nan):.1f}, {speed:.0f} examples/s"

    def _validate(self) -> None:
        at = self.position
        total = words = 0.0
        for batch in self.batches.validation():
            total += float(tf.reduce_sum(self._measure(batch)["loss/title"]))
            words += np.count_nonzero(batch["target"])
        loss = total / words
        self._write({"valid/loss": loss})
        at.validations = int(self.progress * self.settings.validations)
        at.since_best += 1
        if loss < at.best_loss:
            at.best_loss, at.since_best = loss, 0
            self.keep_best()
        best = "" if at.since_best else ", the best so far"
        self.report(f"step {at.step:,} ({self.progress:.0%}): valid loss {loss:.4f} a token{best}")
