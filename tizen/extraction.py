"""The extractive stage: what the abstract encoder reads (section 4)."""

from titlecore.text.lexicon import STOP_WORDS
from titlecore.text.textrank import top_sentences
from titlecore.text.tokens import is_word, tokenize


def extract(text: str, sentences: int, drop_stop_words: bool) -> str:
    """The top `sentences` by TextRank (0 for all), in order and in their own case.

    `drop_stop_words` removes punctuation too. A text of stop words alone keeps them, since
    the encoder cannot read nothing.
    """
    if sentences:
        text = " ".join(top_sentences(text, sentences))
    if not drop_stop_words:
        return text
    found = [token for token in tokenize(text) if is_word(token.key)]
    kept = [token for token in found if token.key not in STOP_WORDS] or found
    return " ".join(token.text for token in kept) or text
