"""What both papers share: text, corpora, layers and the trainer."""
