"""Many strings and rows of numbers in flat arrays, and the kernels over them."""
