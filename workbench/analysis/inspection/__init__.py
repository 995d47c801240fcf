"""Looking into one tokenizer: its entries, its stages, and why it cuts as it does."""
