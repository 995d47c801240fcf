"""The window's fixtures."""

from tests.gui.conftest import application, gate, launch, newcomer, prepared, user

__all__ = ["application", "gate", "launch", "newcomer", "prepared", "user"]
