import math

import numpy as np
import pytest

from titlecore.text.sentences import split_sentences
from titlecore.text.textrank import lexrank_scores, textrank_scores, top_sentences
from titlesmith.evaluation.baselines import frequency_scores
from tizen.extraction import extract


@pytest.mark.parametrize(
    "sentences",
    [
        ["We use corpora, e.g. The Pile, i.e. Big Ones.", "They help."],
        ["See Fig. 3 of Anonymous et al. for the 3.5% gain.", "Is it real?", "Yes!"],
        ["Take a graph G.", "We colour it in the U.S. Army style."],
        ["It ranks No. 1 in speed, cost, etc.", "The rest is slow"],
        ['"Why?" she asked.', "Dr. Anonymous left."],
        ["他说：“好。”", "我们走！", "你呢?", "《谁?》很好看。"],
    ],
)
def test_sentences_are_found_again(sentences):
    assert split_sentences(" ".join(sentences)) == sentences


def test_a_hard_wrap_is_no_boundary_but_a_blank_line_is():
    assert split_sentences("Methods\n\nWe train\nLarge models.\r\nThey work.") == [
        "Methods",
        "We train Large models.",
        "They work.",
    ]
    assert split_sentences("今天下\n雨。明天放晴。") == ["今天下雨。", "明天放晴。"]
    assert split_sentences(" \n") == []


def test_textrank_of_a_chain_worked_by_hand():
    # middle = 0.05 + 0.85 * 2 * end, and end = 0.05 + 0.85 * middle / 2.
    scores = textrank_scores(["Cats purr.", "Cats chase mice.", "Mice squeak."])
    assert scores == pytest.approx([19 / 74, 36 / 74, 19 / 74], abs=1e-5)


def star(left, right):
    """PageRank of a chain of three with unequal links. The middle always has 36/74."""
    ends = 0.05 + 0.85 * 36 / 74 * np.array([left, right]) / (left + right)
    return pytest.approx([ends[0], 36 / 74, ends[1]], abs=1e-5)


def test_links_are_weighted_as_each_paper_says():
    sentences = ["Red cats purr.", "Red cats chase mice.", "Mice squeak."]
    assert textrank_scores(sentences) == star(2 / math.log(3 * 4), 1 / math.log(4 * 2))
    twice, once = math.log(1 + 3 / 2) ** 2, math.log(1 + 3) ** 2
    cosines = 2 * twice / math.sqrt(2 * twice + once), twice / math.sqrt(twice + once)
    assert lexrank_scores(sentences) == star(*cosines)


def test_word_frequency_is_a_mean_that_does_not_favour_fragments():
    assert frequency_scores(["Cats!", "Red cats chase big grey mice.", "So?"]) == [2 / 5, 7 / 6, 0]


@pytest.mark.parametrize("ranker", [textrank_scores, lexrank_scores])
def test_degenerate_graphs_have_even_scores(ranker):
    assert ranker([]) == []
    assert ranker(["Alone."]) == pytest.approx([1])
    assert ranker(["Cats.", "Cats."]) == pytest.approx([0.5, 0.5])
    assert ranker(["It is.", "So are we."]) == pytest.approx([0.5, 0.5])


def test_top_sentences_keep_their_order_and_ties_go_to_the_earlier():
    text = "Rain fell. Cats purr. Mice squeak. Cats chase mice."
    assert top_sentences(text, 2) == ["Cats purr.", "Cats chase mice."]


def test_extraction_gives_the_papers_input():
    text = "Rain fell. The cats purr. Mice squeak. Cats, at night, chase the mice."
    assert extract(text, 0, False) == text
    assert extract(text, 1, False) == "Cats, at night, chase the mice."
    assert extract(text, 2, True) == "cats purr Cats night chase mice"
    assert extract("One sentence of text.", 5, True) == "One sentence text"
    assert extract("It is. So are we.", 1, True) == "It is"
