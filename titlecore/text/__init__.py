"""Normalising, sentences, TextRank, tokens, vocabulary and casing. No TensorFlow."""
