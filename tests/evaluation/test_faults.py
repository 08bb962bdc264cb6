import pytest

from titlesmith.evaluation.figures import faults
from titlesmith.evaluation.figures.lists import has_alike_pair
from titlesmith.evaluation.figures.steering import borrows

TEXT = "We tune GPT-3 and two LLMs in 4 U.S. cities, such as Oslo, for 3.5 days. Oslo won 2-1."


@pytest.mark.parametrize(
    ("title", "missing"),
    [
        ("An LLM-Based Study of gpt3 in Oslo's Streets", []),
        ("GPT-3-Style Tuning in the US for 3.5 Days", []),
        ("A 2-1 Win", []),
        ("Tuning GPT-4", ["GPT-4"]),
        ("35 Days, 5 Nights and 21 Goals", ["35", "5", "21"]),
        ("mRNA in a Bergen-Based Lab", ["mRNA", "Bergen"]),
        ("用GPT-3写出7个标题", ["7"]),
    ],
)
def test_names_and_numbers_need_the_text(title, missing):
    assert faults.unsupported_words(title, TEXT, {"oslo", "bergen"}) == missing


def test_a_formula_supports_its_printed_form():
    assert faults.unsupported_words("Medians in ℓ1 and ℓ2", r"We work in $\ell_1$.", set()) == [
        "l2"
    ]


def test_only_capitals_in_mid_sentence_make_a_name():
    texts = ["Rain fell on Bergen. Rain, I think, left Bergen wet.", "A wet bergen, a Wet day."]
    assert faults.capitalised_words(texts) == {"bergen"}


def test_faults_of_form():
    titles = ["Waiting For?", "Sales in the US", "Plan A", "河流的"]
    assert list(map(faults.last_word, titles)) == ["for", "US", "A", "的"]
    titles = ["Old Maps and old maps", "Maps Maps", "Maps of Maps"]
    assert list(map(faults.repeats_phrase, titles)) == [True, True, False]
    titles = ["Maps (Old", '"Maps', "《地图", 'The "Rivers\' (Old) Maps"']
    assert list(map(faults.leaves_bracket_open, titles)) == [True, True, True, False]


def test_titles_are_alike_above_four_words_in_five():
    first = "red maps of old rivers"
    assert not has_alike_pair([first, "red maps of old lakes"])
    assert has_alike_pair([first, "lakes", "Red Maps of Old Rivers and Their Many Lakes"])


def test_borrowing_needs_a_content_word_that_only_the_example_has():
    example, text = "Is Sleep the Cure for Forgetting?", "Networks forget old tasks."
    assert borrows("Sleep-Like Networks", example, text)
    assert not borrows("Is Forgetting the Norm?", example, text)
    assert borrows("睡眠与网络", "睡眠有用吗？", "网络会忘记旧任务。")
    assert not borrows("睡眠与网络", "睡眠有用吗？", "睡眠不足的网络。")
