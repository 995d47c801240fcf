"""The limits that several packages share. The manual lists all."""

MAX_VOCABULARY = 1_000_000
MAX_LINE_BYTES = 64 << 20
MAX_HITS = 1_000_000  # lines that a command gathers; each takes about a kilobyte


MAX_FILE_BYTES = 256 << 20  # of a tokenizer or a typed list
