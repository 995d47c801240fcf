"""Training by merges: BPE and WordPiece."""
