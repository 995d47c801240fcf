"""Two tokenizers on one text, and one word in two texts."""
