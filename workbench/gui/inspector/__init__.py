"""The inspector: how a text is cut, and why."""
