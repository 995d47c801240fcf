"""Work on other threads, and the session through which it changes the state."""
