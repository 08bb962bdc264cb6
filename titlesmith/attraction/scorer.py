"""A linear model over hashed n-grams, and its file."""

import json
import zipfile
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from titlecore.errors import ModelError
from titlecore.files import atomic_file
from titlesmith.attraction.features import BUCKETS, FEATURES, hashed_grams, unit_values

SHIPPED_FOLDER = Path(__file__).parent.parent / "models" / "scorers"
_FORMAT_VERSION = 1
_BATCH = 512


@dataclass(frozen=True, eq=False)
class Scorer:
    name: str
    features: str
    weights: np.ndarray = field(repr=False)
    rarity: np.ndarray = field(repr=False)
    """Each bucket's inverse document frequency."""
    centre: float = 0.0
    """The margin that scores 0.5."""
    spread: float = 1.0
    card: Mapping[str, Any] = field(default_factory=dict)
    """What it was fitted on, and how well it did."""

    def score(self, titles: Sequence[str]) -> np.ndarray:
        """For each title, from 0 to 1: roughly the share of ordinary titles that it outscores."""
        return 0.5 + 0.5 * np.tanh((self.margins(titles) - self.centre) / (2 * self.spread))

    def margins(self, titles: Sequence[str]) -> np.ndarray:
        """The linear model's output, before calibration."""
        if isinstance(titles, str):
            raise TypeError("expected a sequence of titles, not one string")
        margins = np.zeros(len(titles))
        for start in range(0, len(titles), _BATCH):
            batch = titles[start : start + _BATCH]
            rows, buckets = hashed_grams(batch, self.features)
            terms = self.weights[buckets] * unit_values(rows, buckets, self.rarity)
            margins[start : start + _BATCH] = np.bincount(rows, terms, minlength=len(batch))
        return margins

    def save(self, path: str | Path) -> None:
        header = {
            "format_version": _FORMAT_VERSION,
            "name": self.name,
            "features": self.features,
            "centre": self.centre,
            "spread": self.spread,
            "card": dict(self.card),
        }
        with atomic_file(Path(path)) as draft, draft.open("wb") as file:
            np.savez_compressed(
                file,
                header=np.frombuffer(json.dumps(header).encode(), dtype=np.uint8),
                weights=self.weights.astype(np.float16),
                rarity=self.rarity.astype(np.float16),
            )

    @classmethod
    def load(cls, path: str | Path) -> "Scorer":
        try:
            with Path(path).open("rb") as file, np.load(file, allow_pickle=False) as arrays:
                header = json.loads(arrays["header"].tobytes())
                if header["format_version"] != _FORMAT_VERSION:
                    raise ModelError(f"{path}: this scorer needs another version of Titlesmith")
                scorer = cls(
                    name=str(header["name"]),
                    features=str(header["features"]),
                    weights=arrays["weights"].astype(np.float32),
                    rarity=arrays["rarity"].astype(np.float32),
                    centre=float(header["centre"]),
                    spread=float(header["spread"]),
                    card=dict(header["card"]),
                )
        except OSError as error:
            raise ModelError(f"{path}: {error.strerror or 'cannot be read'}") from error
        except (ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile, zlib.error) as error:
            raise ModelError(f"{path}: not a scorer file, or a damaged one") from error
        if not scorer._is_sound():
            raise ModelError(f"{path}: the scorer is damaged")
        return scorer

    def _is_sound(self) -> bool:
        numbers = (self.weights, self.rarity, self.centre, self.spread)
        return (
            self.features in FEATURES
            and self.weights.shape == self.rarity.shape == (BUCKETS,)
            and all(np.isfinite(number).all() for number in numbers)
            and self.spread > 0
        )


@cache
def shipped(name: str) -> Scorer:
    return Scorer.load(SHIPPED_FOLDER / f"{name}.npz")
