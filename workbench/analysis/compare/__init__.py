"""Two tokenizers on one corpus, and the words that two corpora share."""
