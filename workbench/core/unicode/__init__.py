"""Facts about characters, scripts and written words, and how text is shown."""
