"""The project file. Only this package knows SQLite."""
