"""The Audit view."""
