"""Training by merges: BPE and WordPiece.

`reference.py` is the same method in plain Python: read that first.
"""
