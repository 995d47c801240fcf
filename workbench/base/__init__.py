"""What every layer needs: errors, progress, kernels and threads."""
