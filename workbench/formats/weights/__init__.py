"""A model's safetensors weights, read and rewritten as streams, without torch."""
