"""The benchmark: `python -m tests.benchmarks FOLDER [ROW...]`."""
