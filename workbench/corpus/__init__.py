"""Bodies of text and gold morphology: reading them, and looking into them."""
