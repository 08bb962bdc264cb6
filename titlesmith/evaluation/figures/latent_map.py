"""DAHG's t-SNE figure: each latent space, coloured by attraction, form and topic."""

import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from titlecore.files import atomic_file
from titlesmith.evaluation.figures.latents import Sample
from titlesmith.evaluation.figures.probes import common_classes

MOST_POINTS = 2500
_PERPLEXITY = 30
# Okabe and Ito's colours, which colour-blind readers can tell apart.
_COLOURS = ("#0072b2", "#e69f00", "#cc79a7", "#009e73", "#000000")
# Labels are users' text: never formulas, and drawn by the browser's fonts.
_SETTINGS: Any = {"text.parse_math": False, "svg.fonttype": "none", "svg.hashsalt": "titlesmith"}


def draw_latent_map(sample: Sample, path: Path, seed: int) -> None:
    import matplotlib
    from matplotlib.figure import Figure

    with matplotlib.rc_context(_SETTINGS), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")
        figure = Figure(figsize=(12, 8), layout="constrained")
        panels = figure.subplots(len(sample.latents), len(sample.labels), squeeze=False)
        for row, (space, latents) in zip(panels, sample.latents.items(), strict=True):
            points = _plane(latents[:MOST_POINTS], seed)
            for panel, (name, labels) in zip(row, sample.labels.items(), strict=True):
                panel.set(title=f"{space.capitalize()} latent by {name}", xticks=[], yticks=[])
                _scatter(panel, points, labels[:MOST_POINTS])
        with atomic_file(path) as draft:
            figure.savefig(draft, dpi=120, metadata={"Date": None})


def _plane(latents: np.ndarray, seed: int) -> np.ndarray:
    from sklearn.manifold import TSNE

    if not np.ptp(latents, axis=0).any():  # one title, or a latent that has collapsed
        return np.zeros((len(latents), 2))
    perplexity = min(_PERPLEXITY, (len(latents) - 1) / 3)
    start = "pca" if latents.shape[1] > 1 else "random"
    return TSNE(perplexity=perplexity, init=start, random_state=seed % 2**32).fit_transform(latents)


def _scatter(panel: Any, points: np.ndarray, labels: Sequence[str | None]) -> None:
    classes = list(common_classes(labels))
    size = 7 if len(points) > 300 else 24

    def dots(chosen: list[bool], colour: str) -> Any:
        return panel.scatter(*points[chosen].T, size, colour, alpha=0.7, lw=0, rasterized=True)

    dots([label not in classes for label in labels], "#d0d0d0")
    drawn = [
        dots([label == name for label in labels], colour)
        for name, colour in zip(classes, _COLOURS, strict=False)
    ]
    if drawn:
        panel.legend(drawn, classes, loc="upper right", fontsize="small", markerscale=1.5)
