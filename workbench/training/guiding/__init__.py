"""Learning morphology from a few analyses: the segmenter, and the words to analyse next."""
