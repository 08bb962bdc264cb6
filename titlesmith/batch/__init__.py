"""Many documents at once: streamed, resumable, and written whole or not at all."""

from titlesmith.batch.job import BatchReport, title_file

__all__ = ["BatchReport", "title_file"]
