"""What a user can do: one verb a function. The window and the command line both call these."""
