"""`titlesmith scorer`: fit an attraction scorer, test one, or rebuild the shipped ones."""

import argparse
from dataclasses import replace
from pathlib import Path

from titlecore.errors import ConfigError, InputError, TrainingError
from titlecore.text.language import language_of
from titlesmith.attraction.evidence import Layout, read_pairs
from titlesmith.attraction.features import FEATURES
from titlesmith.attraction.pairs import Pair, titles_in
from titlesmith.attraction.scorer import SHIPPED_FOLDER, Scorer, shipped
from titlesmith.cli.console import say

_SCORERS = ("news-en", "news-zh", "papers", "judge-news-en", "judge-news-zh")
_SHIPPED = (*_SCORERS, "kind")
_DEFAULT_FEATURES = {"en": "letters", "zh": "characters"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "data", type=Path, metavar="DATA", help="a table; with --rebuild, the folder of corpora"
    )
    parser.add_argument(
        "-o",
        "--out",
        type=Path,
        metavar="PATH",
        help="where to save the scorer; with --rebuild, a folder (default: over the shipped ones)",
    )
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument(
        "--test", metavar="SCORER", help="measure a saved or shipped scorer on DATA; fit nothing"
    )
    mode.add_argument(
        "--rebuild",
        nargs="*",
        choices=_SHIPPED,
        metavar="NAME",
        help=f"refit shipped models (default: all of {', '.join(_SHIPPED)})",
    )
    tests = parser.add_argument_group("A/B tests", "One comparison a row.")
    tests.add_argument("--winner-column", default=Layout.winner, metavar="NAME")
    tests.add_argument("--loser-column", default=Layout.loser, metavar="NAME")
    rated = parser.add_argument_group("labels or counts", "One title a row.")
    rated.add_argument("--signal", metavar="NAME", help="the label or count; higher is better")
    rated.add_argument("--title-column", default=Layout.title, metavar="NAME")
    rated.add_argument(
        "--within",
        action="append",
        default=[],
        metavar="NAME",
        help="compare only rows that agree in this column; may be repeated",
    )
    model = parser.add_argument_group("model")
    model.add_argument(
        "--features", choices=FEATURES, help="default: letters, or characters for Chinese"
    )
    model.add_argument(
        "--penalty", type=float, default=1.0, help="strength of regularisation (default: 1)"
    )


def run(arguments: argparse.Namespace) -> int:
    if arguments.rebuild is not None:
        _rebuild(arguments.rebuild or _SHIPPED, arguments.data, arguments.out or SHIPPED_FOLDER)
    elif arguments.test:
        _test(arguments)
    else:
        _fit(arguments)
    return 0


def _pairs(arguments: argparse.Namespace) -> list[Pair]:
    if arguments.within and not arguments.signal:
        raise ConfigError("--within needs --signal")
    layout = Layout(
        winner=arguments.winner_column,
        loser=arguments.loser_column,
        title=arguments.title_column,
        signal=arguments.signal,
        groups=tuple(arguments.within),
    )
    pairs, skipped = read_pairs(arguments.data, layout)
    if skipped:
        say(f"warning: {arguments.data}: rows left out as having nothing to compare: {skipped:,}")
    return pairs


def _fit(arguments: argparse.Namespace) -> None:
    data, out, penalty = arguments.data, arguments.out, arguments.penalty
    if not 1e-3 <= penalty <= 1e6:
        raise ConfigError(f"--penalty takes a number from 0.001 to 1000000, not {penalty:g}")
    if out and (out.suffix != ".npz" or out.is_dir()):
        raise ConfigError(f"{out}: a scorer is saved as a file that ends in .npz")
    pairs = _pairs(arguments)
    from titlesmith.attraction.fitting import calibrated, cross_validated, fit

    titles = titles_in(pairs)
    features = arguments.features or _DEFAULT_FEATURES[language_of(" ".join(titles))]
    try:
        held_out = cross_validated(pairs, features, penalty)
    except TrainingError as error:
        raise InputError(f"{data}: {error}") from error
    print(f"cross-validated: {held_out}")
    if held_out.share - held_out.margin <= 0.5:
        say("warning: on held-out titles this scorer is not clearly better than chance")
    if not out:
        say("nothing saved: add -o FILE.npz to keep the scorer")
        return
    card = {"titles": len(titles), "accuracy": {"cross-validated": str(held_out)}}
    scorer = calibrated(fit(pairs, features, penalty, name=out.stem), titles)
    replace(scorer, card=card).save(out)
    say(f"saved {out}")


def _test(arguments: argparse.Namespace) -> None:
    if arguments.out:
        raise ConfigError("--test saves nothing, so it takes no --out")
    name = arguments.test
    if name not in _SCORERS and not Path(name).exists():
        raise ConfigError(f"{name}: neither a file nor one of {', '.join(_SCORERS)}")
    scorer = shipped(name) if name in _SCORERS else Scorer.load(name)
    pairs = _pairs(arguments)
    from titlesmith.attraction.fitting import accuracy

    print(f"{scorer.name}: {accuracy(scorer, pairs)}")


def _rebuild(names: list[str] | tuple[str, ...], data: Path, folder: Path) -> None:
    if not data.is_dir():
        raise InputError(f"{data}: --rebuild needs the folder that holds the corpora")
    from titlesmith.attraction.recipes import rebuild

    for name in names:
        scorer = rebuild(name, data)
        scorer.save(folder / f"{name}.npz")
        for check, result in scorer.card["accuracy"].items():
            print(f"{name}, {check}: {result}", flush=True)
