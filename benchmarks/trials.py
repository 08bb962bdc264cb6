"""The small training runs that docs/results.md compares."""

import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from local_server import ROOT

_SMALL = ("--set", "most_records=25000", "--set", "validations=1")
_SAME_EXAMPLES = (*_SMALL, "--steps", "320", "--set", "warm_up=0.1")
# The printed networks are several times slower, so they get the same time and fewer examples.
_SAME_TIME = (*_SMALL, "--minutes", "8")
_NEWS = ("--set", "disentangle=false", "--set", "polish=false", "--set", "style_guidance=false")
_NEWS_LENGTH = ("--steps", "1200", "--set", "validations=1")


@dataclass(frozen=True)
class Trial:
    corpus: str
    family: str
    preset: str
    arguments: tuple[str, ...]


TRIALS = {
    "dahg": Trial("papers", "dahg", "default", _SAME_EXAMPLES),
    "dahg-d": Trial("papers", "dahg", "dahg-d", _SAME_EXAMPLES),
    "dahg-c": Trial("papers", "dahg", "dahg-c", _SAME_EXAMPLES),
    "dahg-s": Trial("papers", "dahg", "dahg-s", _SAME_EXAMPLES),
    "pointer-generator": Trial("papers", "dahg", "pointer-generator", _SAME_EXAMPLES),
    "dahg-paper": Trial("papers", "dahg", "paper", _SAME_TIME),
    "tizen-paper": Trial("papers", "tizen", "paper", _SAME_TIME),
    "pointer-generator-en": Trial("news-en", "dahg", "news-en", _NEWS + _NEWS_LENGTH),
    "pointer-generator-zh": Trial("news-zh", "dahg", "news-zh", _NEWS + _NEWS_LENGTH),
}


def trained(name: str, data: Path, runs: Path) -> str:
    """The trial's folder. train.py resumes a stopped run, and leaves a finished one alone."""
    trial, out = TRIALS[name], runs / name
    model = ["--model", trial.family, "--preset", trial.preset]
    paths = ["--data", str(data / trial.corpus), "--out", str(out)]
    subprocess.run(
        [sys.executable, ROOT / "train.py", *model, *paths, *trial.arguments], check=True
    )
    return str(out)
