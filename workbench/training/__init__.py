"""Learning a vocabulary from counted words."""
