"""The tokenizer for many texts at once. Its reference is the tokenizer itself."""
