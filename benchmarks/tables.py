"""Results as Markdown."""

import os
import platform
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

_THREAD_LIMITS = ("OMP_NUM_THREADS", "TF_NUM_INTRAOP_THREADS", "TF_NUM_INTEROP_THREADS")


def markdown(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = (f"| {' | '.join(cells)} |\n" for cells in (header, ["---"] * len(header), *rows))
    return "".join(lines) + "\n"


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    print(markdown(header, rows), end="", flush=True)


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 99.95 else f"{value:#.3g}"


def gigabytes(size: float) -> str:
    return f"{size / 1e9:.2f} GB"


def verdict(target: str, met: bool) -> str:
    return f"{target}: {'met' if met else 'missed'}"


def ratio_cells(ratio: float, least: float | None) -> list[str]:
    """The ratio, and its target if it has one."""
    target = "none" if least is None else verdict(f"at least {least:g}x", ratio >= least)
    return [f"{figure(ratio)}x", target]


def print_machine(peers: Iterable[str] = ()) -> None:
    processor = platform.machine()
    with suppress(OSError, IndexError):
        processor = re.findall(r"model name\s*: (.+)", Path("/proc/cpuinfo").read_text())[0]
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    limits = [f"{name}={os.environ[name]}" for name in _THREAD_LIMITS if name in os.environ]
    libraries = [f"{name} {version(name)}" for name in ("tensorflow", "keras")]
    machine = [processor, f"{cores} core{'s' * (cores != 1)}", *limits]
    print(f"{', '.join(machine)}; {', '.join([*libraries, *sorted(set(peers))])}.\n")
