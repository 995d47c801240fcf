"""A word's random numbers in a kernel. The reference is `Draws`."""

from workbench.core.kernel import helper, mix


@helper
def draw(key: int) -> tuple[float, int]:
    """A number from 0 up to 1, and the key for the next."""
    key += 1
    return (mix(mix(mix(key))) >> 11 & ((1 << 53) - 1)) * 2.0**-53, key
