"""The prototype index: each record's strongest TF-IDF terms, as word ids, and none of its text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

TERMS = 32
NEAR_COPY = 0.8
"""A record this similar is the document itself, or a near copy, and is never its prototype."""

_CHUNK = 512
_FULL_WEIGHT = 255


def term_counts(documents: Sequence[np.ndarray], size: int) -> sparse.csr_matrix:
    starts = np.cumsum([0, *map(len, documents)])
    words = np.concatenate(documents).astype(np.int32)
    counts = sparse.csr_matrix(
        (np.ones(len(words), np.float32), words, starts), (len(documents), size)
    )
    counts.sum_duplicates()
    return counts


def _strongest(documents: Sequence[np.ndarray], idf: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Word ids and 8-bit weights, [N, TERMS] each."""
    counts = term_counts(documents, len(idf))
    scores = (1 + np.log(counts.data)) * idf[counts.indices]
    rows = np.repeat(np.arange(len(documents)), np.diff(counts.indptr))
    order = np.lexsort((-scores, rows))
    ranks = np.arange(len(rows)) - counts.indptr[rows]
    kept = ranks < TERMS
    terms = np.zeros((len(documents), TERMS), np.uint16)
    weights = np.zeros(terms.shape, np.float32)
    terms[rows[kept], ranks[kept]] = counts.indices[order][kept]
    weights[rows[kept], ranks[kept]] = scores[order][kept]
    weights *= _FULL_WEIGHT / np.maximum(weights[:, :1], 1e-9)
    return terms, np.round(weights).astype(np.uint8)


def _unit_rows(terms: np.ndarray, weights: np.ndarray, size: int) -> sparse.csr_matrix:
    values = weights.astype(np.float32)
    values /= np.maximum(np.linalg.norm(values, axis=1, keepdims=True), 1e-9)
    starts = np.arange(len(terms) + 1) * terms.shape[1]
    matrix = sparse.csr_matrix((values.ravel(), terms.ravel(), starts), (len(terms), size))
    matrix.eliminate_zeros()
    return matrix


@dataclass(frozen=True)
class PrototypeIndex:
    ids: np.ndarray
    """[N] record ids, as UTF-8."""
    idf: np.ndarray
    """[V], 0 for words that are not terms."""
    terms: np.ndarray
    weights: np.ndarray

    @classmethod
    def build(
        cls, ids: Sequence[str], documents: Sequence[np.ndarray], is_term: np.ndarray
    ) -> "PrototypeIndex":
        from sklearn.feature_extraction.text import TfidfTransformer

        fitted = TfidfTransformer().fit(term_counts(documents, len(is_term)))
        idf = (fitted.idf_ * is_term).astype(np.float32)
        encoded = np.array([name.encode(errors="replace") for name in ids])
        return cls(encoded, idf, *_strongest(documents, idf))

    def __len__(self) -> int:
        return len(self.ids)

    def id_of(self, place: int) -> str:
        return self.ids[place].decode(errors="replace")

    def to_arrays(self) -> dict[str, np.ndarray]:
        return {"ids": self.ids, "idf": self.idf, "terms": self.terms, "weights": self.weights}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> "PrototypeIndex":
        index = cls(arrays["ids"], arrays["idf"], arrays["terms"], arrays["weights"])
        fits = index.terms.shape == index.weights.shape and len(index.terms) == len(index) > 0
        if not fits or index.terms.dtype != np.uint16 or index.terms.max() >= len(index.idf):
            raise ValueError("its arrays do not agree")
        return index

    @cached_property
    def _by_term(self) -> sparse.csr_matrix:
        return _unit_rows(self.terms, self.weights, len(self.idf)).T.tocsr()

    def nearest(self, documents: Sequence[np.ndarray], count: int = 1) -> np.ndarray:
        """[len(documents), count] places in the index, the most similar first."""
        found = np.zeros((len(documents), count), np.int32)
        for start in range(0, len(documents), _CHUNK):
            chunk = _strongest(documents[start : start + _CHUNK], self.idf)
            products = _unit_rows(*chunk, len(self.idf)) @ self._by_term
            products.data[products.data >= NEAR_COPY] = -1
            similarity = products.toarray()
            for rank in range(count):
                best = found[start : start + _CHUNK, rank] = similarity.argmax(1)
                similarity[np.arange(len(best)), best] = -0.5
        return found
