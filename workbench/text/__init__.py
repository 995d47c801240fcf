"""Files, lines, chunks and Unicode facts: text before any tokenizer sees it."""
