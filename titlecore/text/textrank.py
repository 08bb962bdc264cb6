"""Central sentences: TextRank (Mihalcea and Tarau 2004) and LexRank (Erkan and Radev 2004)."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import combinations

from titlecore.text.lexicon import is_content, stem
from titlecore.text.sentences import split_sentences
from titlecore.text.tokens import words

DAMPING = 0.85
# The graph grows with the square of the sentences, so a book is ranked by its opening.
MOST_SENTENCES = 400

_Edge = tuple[int, int, float]


def top_sentences(text: str, count: int) -> list[str]:
    """The `count` best sentences by TextRank, in the document's order."""
    sentences = split_sentences(text)
    if len(sentences) <= count:
        return sentences
    scores = textrank_scores(sentences[: max(count, MOST_SENTENCES)])
    return [sentences[place] for place in sorted(best_first(scores)[:count])]


def best_first(scores: Sequence[float]) -> list[int]:
    """Places by falling score. Of scores that differ only by rounding, the earlier wins."""
    return sorted(range(len(scores)), key=lambda place: -round(scores[place], 9))


def content_stems(sentence: str) -> list[str]:
    return [stem(word) for word in words(sentence) if is_content(word)]


def textrank_scores(sentences: Sequence[str]) -> list[float]:
    """PageRank over shared words / (log length + log length). The scores sum to 1."""
    stems = [content_stems(sentence) for sentence in sentences]
    distinct = [set(sentence) for sentence in stems]
    edges = []
    for first, second in combinations(range(len(stems)), 2):
        if shared := len(distinct[first] & distinct[second]):
            # The paper's denominator is zero for two sentences of one word.
            lengths = max(len(stems[first]) * len(stems[second]), 2)
            edges.append((first, second, shared / math.log(lengths)))
    return _pagerank(len(sentences), edges)


def lexrank_scores(sentences: Sequence[str]) -> list[float]:
    """Continuous LexRank: PageRank over TF-IDF cosines, with IDF from these sentences alone."""
    counts = [Counter(content_stems(sentence)) for sentence in sentences]
    spread = Counter(word for sentence in counts for word in sentence)
    idf = {word: math.log(1 + len(counts) / holders) for word, holders in spread.items()}
    vectors = [{word: n * idf[word] for word, n in sentence.items()} for sentence in counts]
    norms = [math.hypot(*vector.values()) for vector in vectors]
    edges = []
    for first, second in combinations(range(len(vectors)), 2):
        if shared := vectors[first].keys() & vectors[second].keys():
            product = math.fsum(vectors[first][word] * vectors[second][word] for word in shared)
            edges.append((first, second, product / (norms[first] * norms[second])))
    return _pagerank(len(sentences), edges)


def _pagerank(size: int, edges: Sequence[_Edge]) -> list[float]:
    import networkx

    graph = networkx.empty_graph(size)
    graph.add_weighted_edges_from(edges)
    scores = networkx.pagerank(graph, alpha=DAMPING, max_iter=200)
    return [scores[place] for place in range(size)]
