"""Charts for paper. They need no window, so the report draws them too."""
