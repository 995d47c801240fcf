"""The health check of a vocabulary."""
