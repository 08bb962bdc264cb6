"""Every signal of attraction in one shape: pairs of a winning and a losing title."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import permutations
from typing import NamedTuple

import numpy as np

_LARGEST_BLOCK = 16
_FEWEST_BLOCKS = 20


class Pair(NamedTuple):
    winner: str
    loser: str


class Rated(NamedTuple):
    title: str
    value: float
    """A count, or a label as 0 or 1."""
    group: Hashable = None
    """Values compare only within a group."""


def pairs_from(rated: Sequence[Rated], ratio: float = 1.0) -> list[Pair]:
    """Pair titles of one group where the winner's value is more than `ratio` times the loser's.

    A large group is dealt into small blocks that are paired only within themselves. That keeps
    the number of pairs linear, and lets whole blocks be held out.
    """
    groups = defaultdict(list)
    for item in rated:
        groups[item.group].append(item)
    size = min(_LARGEST_BLOCK, max(4, len(rated) // _FEWEST_BLOCKS))
    random = np.random.default_rng(0)
    return [
        Pair(first.title, second.title)
        for group in groups.values()
        for block in np.array_split(random.permutation(len(group)), -(-len(group) // size))
        for first, second in permutations([group[index] for index in block], 2)
        if first.value > ratio * second.value and first.title != second.title
    ]


def titles_in(pairs: Iterable[Pair]) -> list[str]:
    return list(dict.fromkeys(title for pair in pairs for title in pair))


def unseen(pairs: Iterable[Pair], training: Iterable[Pair]) -> list[Pair]:
    """The pairs that share no title with `training`."""
    seen = set(titles_in(training))
    return [pair for pair in pairs if seen.isdisjoint(pair)]


def families(pairs: Sequence[Pair]) -> np.ndarray:
    """Number the pairs from 0 so that any two linked by shared titles get the same number."""
    parent = {title: title for title in titles_in(pairs)}

    def root(title: str) -> str:
        while parent[title] != title:
            parent[title] = parent[parent[title]]
            title = parent[title]
        return title

    for winner, loser in pairs:
        parent[root(winner)] = root(loser)
    numbers: dict[str, int] = {}
    return np.array([numbers.setdefault(root(pair.winner), len(numbers)) for pair in pairs])
