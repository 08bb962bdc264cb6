"""One training run: prepare the corpus, build the network, train it, and keep the best model."""

from collections import Counter
from collections.abc import Callable
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np

from dahg_tf.config import DahgConfig
from titlecore.corpus.splits import Corpus, open_corpus
from titlecore.errors import InputError
from titlecore.files import atomic_file
from titlecore.runtime import keep_freed_memory, start_tensorflow
from titlecore.text.casing import is_title_case
from titlecore.text.word_vectors import word_vectors
from titlecore.training.batches import Batches
from titlesmith.attraction import Scorer, scorer_for
from titlesmith.families import build_network
from titlesmith.kind import kind_of
from titlesmith.model_folder import Description, ModelFolder, Weights
from titlesmith.training.labels import Guides, guides_for
from titlesmith.training.plan import Plan
from titlesmith.training.preparation import Prepared, main_language, prepare

if TYPE_CHECKING:
    from titlecore.nn.network import TitleNetwork

Report = Callable[[str], None]


def _describe(plan: Plan, corpus: Corpus, prepared: Prepared) -> Description:
    sample = [document for document in islice(corpus.documents("train"), 200) if document.text]
    kinds = Counter(document.kind or kind_of(document.text) for document in sample)
    kind = kinds.most_common(1)[0][0]
    titles = prepared.valid.titles + [document.title or "" for document in sample]
    title_case = kind == "paper" or np.mean([is_title_case(title) for title in titles]) > 0.5
    settings = plan.settings_for(len(prepared.train))
    ranking = plan.start.description.ranking if plan.start else {}
    return Description(
        plan.family, settings, main_language(corpus), kind, bool(title_case), ranking
    )


def _start_weights(network: "TitleNetwork", plan: Plan, prepared: Prepared) -> None:
    settings, vocabulary = network.settings, prepared.vocabulary
    if plan.start is not None:
        network.import_weights(plan.start.read_weights().network)
    elif settings.word_vectors:
        file = prepared.folder / f"vectors-{settings.embedding}.npy"
        if not file.exists():
            with atomic_file(file) as draft:
                np.save(
                    draft, word_vectors(prepared.train.words, len(vocabulary), settings.embedding)
                )
        counts = np.bincount(prepared.train.target.ravel(), minlength=vocabulary.output_size)
        counts[0] = 0  # padding
        network.start_from_counts(np.load(file), counts[: vocabulary.output_size])


def _weights(network: "TitleNetwork", prepared: Prepared, guides: Guides | None) -> Weights:
    if guides is None:
        return Weights(network.export_weights(), None)
    from dahg_tf.network import Dahg
    from titlesmith.training.latents import latents_of

    assert isinstance(network, Dahg)
    return Weights(network.export_weights(), latents_of(network, prepared.train, guides))


def run(plan: Plan, report: Report) -> None:
    if plan.is_demonstration:
        report(
            "This is a demonstration on a small bundled sample, so its titles will be poor. "
            "For a real model, give --data FILE_OR_FOLDER, or --data acl."
        )
    corpus = open_corpus(plan.data, plan.columns, plan.seed, plan.out / "split")
    if plan.start and main_language(corpus) != plan.start.description.language:
        raise InputError(f"{plan.data}: it is not in the language that {plan.start.name} reads")
    vocabulary = plan.start.vocabulary if plan.start else None
    prepared = prepare(corpus, plan.settings, plan.signal_column, vocabulary)
    train, valid = prepared.train, prepared.valid
    report(f"Kept {len(train):,} records for training and {len(valid):,} for validation.")
    for reason, count in prepared.dropped.items():
        report(f"Dropped {count:,} because {reason}.")
    description = _describe(plan, corpus, prepared)
    settings = description.settings

    guides = None
    if isinstance(settings, DahgConfig) and settings.uses_prototypes:
        from dahg_tf.batches import DahgBatches

        scorer = Scorer.load(plan.scorer) if plan.scorer else None
        scorer = scorer or scorer_for(description.kind, description.language)
        guides = guides_for(
            prepared, settings.prototypes, plan.signal_column, plan.attractive_above, scorer
        )
        report(guides.describe() + ".")
        batches: Batches = DahgBatches(train, valid, settings, plan.seed, guides.companions)
    else:
        batches = Batches(train, valid, settings, plan.seed)

    start_tensorflow()
    import keras
    import tensorflow as tf

    from titlecore.training.trainer import Trainer

    strategy = tf.distribute.OneDeviceStrategy("/cpu:0")
    keras.utils.set_random_seed(plan.seed)
    with strategy.scope():
        network = build_network(settings, prepared.vocabulary)
    _start_weights(network, plan, prepared)
    keep_freed_memory()

    folder = ModelFolder(plan.out)
    openings = np.concatenate([train.openings, *([plan.start.trained_on] if plan.start else [])])
    folder.write_corpus(prepared.vocabulary, guides.index if guides else None, openings)
    folder.write_description(description)

    def keep_best() -> None:
        folder.write_weights(_weights(network, prepared, guides))

    reached = Trainer(network, batches, plan.budget, strategy, plan.out, keep_best, report).run()
    report(
        f"Trained on {reached.step * settings.batch_size:,} examples in "
        f"{reached.seconds / 60:.1f} minutes. Use it with: --model {plan.out}"
    )
