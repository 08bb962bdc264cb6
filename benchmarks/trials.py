"""The small training runs that docs/results.md compares."""

import subprocess
import sys
from pathlib import Path

from local_server import ROOT

_SMALL = ("--set", "most_records=25000", "--set", "validations=1")
_SAME_EXAMPLES = (*_SMALL, "--steps", "200", "--set", "warm_up=0.1")
# The printed networks are several times slower, so they get the same time and fewer examples.
_SAME_TIME = (*_SMALL, "--minutes", "6")

TRIALS = {
    "dahg": ("dahg", "default", _SAME_EXAMPLES),
    "dahg-d": ("dahg", "dahg-d", _SAME_EXAMPLES),
    "dahg-c": ("dahg", "dahg-c", _SAME_EXAMPLES),
    "dahg-s": ("dahg", "dahg-s", _SAME_EXAMPLES),
    "pointer-generator": ("dahg", "pointer-generator", _SAME_EXAMPLES),
    "dahg-paper": ("dahg", "paper", _SAME_TIME),
    "tizen-paper": ("tizen", "paper", _SAME_TIME),
}


def trained(name: str, data: Path, runs: Path) -> str:
    """The trial's folder. train.py resumes a stopped run, and leaves a finished one alone."""
    family, preset, length = TRIALS[name]
    model = ["--model", family, "--preset", preset]
    paths = ["--data", str(data / "papers"), "--out", str(runs / name)]
    subprocess.run([sys.executable, ROOT / "train.py", *model, *paths, *length], check=True)
    return str(runs / name)
