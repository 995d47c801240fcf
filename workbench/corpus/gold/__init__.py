"""Gold morphology: words with their morphemes."""
