"""Extending, removing and pruning, with a preview of the effect."""
