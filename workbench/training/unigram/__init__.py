"""Training a Unigram model: seeding, EM and pruning."""
