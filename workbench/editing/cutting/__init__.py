"""Making a tokenizer cut a word as the user does."""
