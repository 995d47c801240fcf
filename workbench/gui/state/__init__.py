"""What the window is looking at. Nothing here knows Qt, so tests can drive it without one."""
