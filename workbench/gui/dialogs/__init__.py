"""The dialogs for what goes into a project and out of it."""
