"""The models that cut one word into pieces."""
