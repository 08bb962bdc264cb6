"""A corpus, tokenised once into the cache."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from tqdm import tqdm

from titlecore.corpus.document import Document
from titlecore.corpus.fingerprint import fingerprint_of
from titlecore.corpus.signals import signal_of
from titlecore.corpus.splits import Corpus, opening_hash
from titlecore.errors import InputError
from titlecore.files import atomic_folder, cache_folder, read_json, write_json
from titlecore.settings import Settings
from titlecore.text.language import Language, language_of, require_readable
from titlecore.text.normalize import clean
from titlecore.text.tokens import is_word, title_keys, tokenize
from titlecore.text.vocabulary import Vocabulary, build_vocabulary
from titlecore.training.examples import Examples, Pair, write_examples

# Raise it whenever cleaning, tokenising or encoding changes, to set old caches aside.
_PIPELINE_VERSION = 1
_VOCABULARY_RECORDS = 100_000
_MOST_VALID_RECORDS = 2000


@dataclass(frozen=True)
class Prepared:
    folder: Path
    vocabulary: Vocabulary
    train: Examples
    valid: Examples
    dropped: dict[str, int]
    """How many training records were left out, by reason."""


def _signal(document: Document, column: str | None) -> float:
    if column:
        return signal_of(document, column)
    stated = signal_of(document, "attractive")
    if math.isnan(stated):
        return signal_of(document, "comments")
    return math.inf if stated else -math.inf


def _pairs(
    documents: Iterable[Document],
    settings: Settings,
    language: Language,
    column: str | None,
    dropped: Counter[str],
) -> Iterator[Pair]:
    seen: set[int] = set()
    for document in islice(documents, settings.most_records or None):
        try:
            if document.error:
                raise InputError("the record cannot be read")
            title, text = clean(document.title or ""), clean(document.text)
            keys = settings.title_of(title_keys(title))
            if not any(map(is_word, keys)) or not text:
                raise InputError("it has no title" if text else "it has no text")
            if require_readable(text) != language:
                raise InputError("it is not in the corpus's main language")
            if len(keys) > settings.title_tokens:
                raise InputError(f"its title is over {settings.title_tokens} tokens long")
            opening = opening_hash(document.text)
            if (identity := hash((opening, title))) in seen:
                raise InputError("it repeats an earlier record")
            tokens = tokenize(settings.passage(text))
            if not settings.fits_training(len(tokens), sum(map(is_word, keys))):
                raise InputError("it fails the model's length filters")
        except InputError as reason:
            dropped[str(reason)] += 1
            continue
        seen.add(identity)
        yield Pair(document.id, tokens, title, keys, opening, _signal(document, column))


def main_language(corpus: Corpus) -> Language:
    sample = [document for document in islice(corpus.documents("train"), 200) if document.text]
    counts = Counter(language_of(document.text) for document in sample)
    return "zh" if counts["zh"] > counts["en"] else "en"


def prepare(
    corpus: Corpus,
    settings: Settings,
    signal_column: str | None = None,
    vocabulary: Vocabulary | None = None,
) -> Prepared:
    """`vocabulary` is that of the model to go on from; without it, one is built from the corpus."""
    language = main_language(corpus)
    key = fingerprint_of([], corpus.fingerprint, settings.text_settings(), _PIPELINE_VERSION)

    def pairs(split: str, task: str, dropped: Counter[str]) -> Iterator[Pair]:
        documents = tqdm(corpus.documents(split), task, unit=" records", disable=None, leave=False)
        return _pairs(documents, settings, language, signal_column, dropped)

    if vocabulary is None:
        saved = cache_folder() / "vocabularies" / f"{key}.json"
        if not saved.exists():
            sample = islice(pairs("train", "Counting words", Counter()), _VOCABULARY_RECORDS)
            counted = ((pair.tokens, pair.title_keys) for pair in sample)
            built = build_vocabulary(counted, settings.input_words, settings.output_words)
            write_json(saved, built.to_json(), indent=None)
        vocabulary = Vocabulary.from_json(read_json(saved))

    identity = fingerprint_of([], key, signal_column, vocabulary.keys, vocabulary.output_size)
    folder = cache_folder() / "prepared" / identity
    if not folder.exists():
        with atomic_folder(folder) as draft:
            dropped: Counter[str] = Counter()
            train = pairs("train", "Tokenising", dropped)
            if not write_examples(train, vocabulary, settings, draft / "train"):
                reasons = "; ".join(f"{count} because {why}" for why, count in dropped.items())
                raise InputError(
                    f"{corpus.name}: no record to train on"
                    + (f" (dropped {reasons})" if reasons else "")
                )
            valid = islice(pairs("valid", "Tokenising", Counter()), _MOST_VALID_RECORDS)
            if not write_examples(valid, vocabulary, settings, draft / "valid"):
                raise InputError(f"{corpus.name}: no usable record is left to validate on")
            write_json(draft / "dropped.json", dropped)
    return Prepared(
        folder,
        vocabulary,
        Examples(folder / "train"),
        Examples(folder / "valid"),
        read_json(folder / "dropped.json"),
    )
