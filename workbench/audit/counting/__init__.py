"""The array work behind a measurement: tokens laid over words, and summed."""
