"""Questions about corpora and tokenizers that span the layers below."""
