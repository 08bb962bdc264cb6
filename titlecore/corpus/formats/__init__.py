"""A module for each format, named as in `titlecore.corpus.detection`.

A format for one document has `read(source) -> Document`, and `parse(text)` if it can be pasted.
A format for many has `rows(source, columns) -> Iterator[Row]`. Their errors leave out the file's
name, which `titlecore.corpus.reading` puts first.
"""
