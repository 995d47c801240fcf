"""One tokenizer at many sizes."""
