"""Starting embeddings from the corpus itself: the SVD of positive pointwise mutual information."""

import numpy as np

_CONTEXT_WORDS = 2000
_MOST_TOKENS = 16_000_000
# Neighbours tell a word's part of speech; the wider window tells its topic.
_WINDOWS = ((-1,), (1,), (-4, -3, -2, 2, 3, 4))


def word_vectors(words: np.ndarray, vocabulary_size: int, width: int) -> np.ndarray:
    """[V, width] unit vectors from a stream of word ids. A word that is absent gets zeros."""
    from sklearn.utils.extmath import randomized_svd

    stream = np.asarray(words[:_MOST_TOKENS], np.int32)
    contexts = min(_CONTEXT_WORDS, vocabulary_size)
    rank = np.argsort(np.argsort(-np.bincount(stream, minlength=vocabulary_size), kind="stable"))
    context_of = np.minimum(rank, contexts - 1).astype(np.int32)[stream]
    blocks = []
    for offsets in _WINDOWS:
        counts = np.zeros((vocabulary_size, contexts), np.float32)
        for offset in offsets:
            cells = stream * contexts + np.roll(context_of, -offset)
            counts += np.bincount(cells, minlength=counts.size).reshape(counts.shape)
        smoothed = counts.sum(0) ** 0.75 + 1e-6
        counts /= counts.sum(1, keepdims=True) + 1e-6
        blocks.append(np.log(np.maximum(counts * (smoothed.sum() / smoothed), 1)))
    information = np.hstack(blocks)
    information /= np.linalg.norm(information, axis=1, keepdims=True) + 1e-6
    present = information.any(axis=1, keepdims=True)
    information -= information.mean(0)
    left, strengths, _ = randomized_svd(information, width, n_iter=3, random_state=0)
    vectors = np.zeros((vocabulary_size, width), np.float32)
    vectors[:, : left.shape[1]] = left * np.sqrt(strengths) * present
    return vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-6)
