"""From a cleaned text to ranked titles, with one model."""

from titlesmith.writing.writer import Writer

__all__ = ["Writer"]
