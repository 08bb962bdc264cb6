"""The train command."""

import argparse

from titlecore.errors import ConfigError
from titlesmith.cli.arguments import add_column_arguments, columns_from
from titlesmith.families import CONFIGS, PRESETS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    presets = "; ".join(f"{family}: {', '.join(names)}" for family, names in PRESETS.items())
    add = parser.add_argument
    add("--model", choices=list(CONFIGS), help="default: that of --from, or dahg")
    add("--data", metavar="PATH", help="a file, a folder or `acl`; without it, a demonstration")
    add("--out", metavar="FOLDER", help="default: runs/MODEL-DATA")
    add("--preset", metavar="NAME", help=presets)
    add("--from", dest="start_from", metavar="MODEL", help="go on from a shipped model or a folder")
    add("--seed", type=int, default=0, metavar="S")
    add("--set", action="append", default=[], metavar="KEY=VALUE", help="change a setting")
    add("--strategy", default="auto", help="auto, one-device, mirrored or multi-worker")
    length = parser.add_argument_group(
        "length", "Default: 3 epochs."
    ).add_mutually_exclusive_group()
    length.add_argument("--minutes", type=float, metavar="M")
    length.add_argument("--steps", type=int, metavar="N")
    length.add_argument("--epochs", type=float, metavar="N")
    add = parser.add_argument_group("attraction", "Which headlines DAHG learns from.").add_argument
    add("--signal-column", metavar="NAME", help="a numeric column, such as clicks")
    add("--attractive-above", metavar="VALUE", help="a number such as 20, or a share such as 75%%")
    add("--scorer", metavar="FILE", help="label by a scorer made with `titlesmith scorer`")
    add_column_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    from titlesmith.training import train

    settings = {}
    for change in arguments.set:
        name, equals, value = change.partition("=")
        if not equals:
            raise ConfigError(f"--set takes KEY=VALUE, not {change!r}")
        settings[name.strip()] = value
    train(
        arguments.model,
        arguments.data,
        arguments.out,
        preset=arguments.preset,
        minutes=arguments.minutes,
        steps=arguments.steps,
        epochs=arguments.epochs,
        start_from=arguments.start_from,
        seed=arguments.seed,
        settings=settings,
        columns=columns_from(arguments),
        signal_column=arguments.signal_column,
        attractive_above=arguments.attractive_above,
        scorer=arguments.scorer,
        strategy=arguments.strategy,
    )
    return 0
