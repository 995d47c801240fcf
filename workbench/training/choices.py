"""The values that settings can take, with what each means."""

from typing import NamedTuple


class Choice(NamedTuple):
    label: str
    meaning: str


PRESET_NAMES = {
    "default": Choice("Default", "Keeps words whole in any orthography, and loses no text."),
    "plain": Choice("Plain", "The textbook method. It loses the spaces between words."),
    "gpt2": Choice("GPT-2", "Builds on bytes, so no text is unknown, but letters can be split."),
    "bert": Choice("BERT", "WordPiece with ##. It deletes joiners and parts ideographs."),
    "sentencepiece": Choice("SentencePiece", "Unigram over words between spaces, marked ▁."),
    "subword-nmt": Choice("subword-nmt", "Sennrich's BPE, with </w> at the end of each word."),
}
SCORES_BY_NAME = {
    "frequency": Choice("Frequency", "The commonest pair wins."),
    "ratio": Choice("Ratio", "The pair's count over the product of its parts' counts."),
    "likelihood": Choice("Likelihood", "The pair that makes the corpus likeliest wins."),
}
WORD_COUNTS = {
    "raw": Choice("Raw", "Each occurrence counts."),
    "log": Choice("Logarithmic", "A word seen n times counts log₂(n + 1) times, rounded."),
    "type": Choice("One per type", "Each distinct word counts once, as in a dictionary."),
}
BALANCES = {
    "none": Choice("As they come", "The language with the most text gets the most entries."),
    "equal": Choice("Equal", "Each language counts as if it had as much text as the largest."),
    "temperature:0.3": Choice(
        "By temperature", "Smaller languages count for more: 0 is equal, and 1 is as they come."
    ),
    "parity": Choice("Parity", "New entries go to the language that needs most tokens."),
}
BASES = {
    "chars": Choice("Characters", "Starts from the characters of the corpus."),
    "bytes": Choice("Bytes", "Starts from the 256 bytes; most letters are two or three."),
}
BOUNDARY_NAMES = {
    "prefix": Choice("Prefix  ▁a", "▁ stands for the space before a word."),
    "suffix": Choice("Suffix  a</w>", "</w> is fused to the last character of a word."),
    "suffix-separate": Choice("Separate  a </w>", "</w> is a symbol of its own."),
    "continuation": Choice("Continuation  ##a", "## marks a piece that continues a word."),
    "none": Choice("None", "Nothing marks where a word begins or ends."),
}
SPLITS = {
    "words": Choice("Words", "Keeps each written word whole, and parts punctuation from it."),
    "whitespace": Choice("White space", "Splits at any white space, and drops it."),
    "spaces": Choice("Spaces", "Splits at ordinary spaces only."),
    "bert": Choice("BERT", "Splits at white space and around each punctuation mark."),
    "gpt2": Choice("GPT-2", "GPT-2's pattern. It parts marks and joiners from their letters."),
    "cl100k": Choice("cl100k", "GPT-4's pattern, with digits in groups of three."),
    "none": Choice("Raw lines", "Does not split, so tokens may span words."),
}
TIES = {
    "oldest": Choice("Oldest", "The pair of the oldest entries wins, as in Hugging Face."),
    "greatest": Choice("Greatest", "The last pair in code point order wins (subword-nmt)."),
    "least": Choice("Least", "The first pair in code point order wins, as in textbooks."),
    "first-seen": Choice("First seen", "The pair that occurs first in the corpus wins."),
}
NORMALIZERS = {
    "nfc": Choice("NFC", "Composes letters with their marks; changes nothing visible."),
    "nfd": Choice("NFD", "Parts letters from their marks, and Hangul into jamo."),
    "nfkc": Choice("NFKC", "NFC, and also turns wide, ligated and styled forms into plain."),
    "nfkd": Choice("NFKD", "NFD, and also turns wide, ligated and styled forms into plain."),
    "bert": Choice("BERT cleaning", "Deletes joiners and controls; spaces out ideographs."),
    "persian": Choice("Persian letters", "Turns Arabic yeh and kaf into the Persian letters."),
    "lowercase": Choice("Lowercase", "Turns capitals into small letters, as the language does."),
    "strip-accents": Choice("Strip accents", "Deletes all marks, Indic vowel signs too."),
    "whitespace": Choice("Tidy white space", "Makes each run one space and trims the line."),
}
