"""Titles that are faithful to a text and make people want to read it."""
