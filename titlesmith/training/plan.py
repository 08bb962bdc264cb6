"""What a training run is asked to do, checked before anything slow starts."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from titlecore.corpus.reading import Columns
from titlecore.errors import ConfigError
from titlecore.settings import Settings
from titlecore.training.budget import Budget
from titlesmith.families import CONFIGS, preset_of
from titlesmith.model_folder import SHIPPED, ModelFolder

SAMPLE = Path(__file__).parent.parent / "sample" / "papers.jsonl"
_DEMONSTRATION = {"batch_size": 16, "compile": False, "validations": 4, "word_vectors": False}
# A trained model needs a gentler push than a new one, and a small corpus does not repay XLA.
_FINE_TUNING = {"batch_size": 16, "compile": False, "validations": 6, "warm_up": 0.1}
_FINE_TUNING_RATE = 0.15
SMALL_CORPUS = 5000


@dataclass(frozen=True)
class Plan:
    family: str
    data: str | Path
    out: Path
    settings: Settings
    budget: Budget
    start: ModelFolder | None
    seed: int
    columns: Columns
    signal_column: str | None
    attractive_above: str | None
    scorer: Path | None
    strategy: str
    changes: Mapping[str, Any]
    """The settings that the user chose, which no default overrides."""

    @property
    def is_demonstration(self) -> bool:
        return self.data == SAMPLE

    def settings_for(self, records: int) -> Settings:
        """The settings, once the corpus's size is known."""
        if self.start is None or records >= SMALL_CORPUS:
            return self.settings
        rate = _FINE_TUNING_RATE * CONFIGS[self.family]().learning_rate
        return self.settings.changed(_FINE_TUNING | {"learning_rate": rate} | dict(self.changes))


def choose_settings(
    family: str,
    preset: str | None,
    changes: Mapping[str, Any],
    start: ModelFolder | None,
    demonstration: bool,
) -> Settings:
    base = CONFIGS[family]()
    if start is not None:
        if start.description.family != family:
            raise ConfigError(f"{start.name} is a {start.description.family} model, not {family}")
        base = start.description.settings.changed({"most_records": 0})
    chosen = dict(_DEMONSTRATION if demonstration else {})
    return base.changed(chosen | dict(preset_of(family, preset or "default")) | dict(changes))


def check_out(out: Path, start: ModelFolder | None) -> None:
    if out.resolve().is_relative_to(SHIPPED.resolve()):
        raise ConfigError(f"{out}: the shipped models are never overwritten; choose another --out")
    if start is not None and out.resolve() == start.path.resolve():
        raise ConfigError(f"{out}: --out must differ from --from, so that the start is not lost")
