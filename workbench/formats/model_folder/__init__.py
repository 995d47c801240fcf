"""What a model's folder says about its tokenizer, besides the vocabulary."""
