"""The window. It observes a `Session`, and all work goes through `workbench.actions`."""
