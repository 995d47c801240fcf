"""The settings of a training run, what each means, and the presets."""

from dataclasses import dataclass
from typing import NamedTuple

MAX_VOCABULARY = 1_000_000
REGEX_PREFIX = "regex:"
MERGING = ("bpe", "wordpiece")
SUBWORD = (*MERGING, "unigram")


@dataclass(frozen=True)
class Settings:
    """The defaults are preset `default`. Runs store these fields by name: never rename one."""

    preset: str = "default"
    algorithm: str = "bpe"
    size: int | None = None
    merges: int | None = None
    base: str = "chars"
    boundary: str = "prefix"
    split: str = "words"
    split_digits: bool = False
    normalize: tuple[str, ...] = ("nfc",)
    replacements: tuple[tuple[str, str], ...] = ()
    ties: str = "oldest"
    score: str = "frequency"
    min_gain: float | None = None
    min_count: int = 2
    max_length: int | None = None
    coverage: float = 1.0
    alphabet: str = ""
    byte_fallback: bool = True
    unknown: str | None = "<unk>"
    specials: tuple[str, ...] = ("<unk>", "<s>", "</s>")
    protected: tuple[str, ...] = ()
    start_token: str = ""
    end_token: str = ""
    word_counts: str = "raw"
    transliterate: bool = False
    ngram: int = 2
    shortlist: int = 0
    hold_out: bool = False

    @property
    def learns_merges(self) -> bool:
        return self.algorithm in MERGING


PRESETS = {
    "default": Settings(),
    "plain": Settings(
        "plain",
        boundary="none",
        split="whitespace",
        normalize=(),
        min_count=1,
        byte_fallback=False,
        specials=("<unk>",),
    ),
    "gpt2": Settings(
        "gpt2",
        base="bytes",
        boundary="none",
        split="gpt2",
        normalize=(),
        byte_fallback=False,
        unknown=None,
        specials=("<|endoftext|>",),
    ),
    "bert": Settings(
        "bert",
        algorithm="wordpiece",
        boundary="continuation",
        split="bert",
        normalize=("bert",),
        byte_fallback=False,
        unknown="[UNK]",
        specials=("[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"),
        start_token="[CLS]",
        end_token="[SEP]",
    ),
    "sentencepiece": Settings("sentencepiece", algorithm="unigram", split="spaces", normalize=()),
    "subword-nmt": Settings(
        "subword-nmt",
        boundary="suffix",
        split="spaces",
        normalize=(),
        ties="greatest",
        byte_fallback=False,
        specials=("<unk>",),
    ),
}


class Choice(NamedTuple):
    label: str
    meaning: str


CHOICES = {
    "preset": {
        "default": Choice("Default", "Keeps words whole in any orthography, and loses no text."),
        "plain": Choice("Plain", "The textbook method. It loses the spaces between words."),
        "gpt2": Choice(
            "GPT-2", "Builds on bytes, so no text is unknown, but letters can be split."
        ),
        "bert": Choice("BERT", "WordPiece with ##. It deletes joiners and parts ideographs."),
        "sentencepiece": Choice("SentencePiece", "Unigram over words between spaces, marked ▁."),
        "subword-nmt": Choice("subword-nmt", "Sennrich's BPE, with </w> at the end of each word."),
    },
    "algorithm": {
        "bpe": Choice("BPE", "Joins the commonest pair of neighbours, again and again."),
        "wordpiece": Choice("WordPiece", "Learns by merges, then cuts by the longest match."),
        "unigram": Choice("Unigram", "Starts with many pieces and drops the least useful."),
        "word": Choice("Words", "A baseline: the commonest words whole, all others unknown."),
        "ngram": Choice("N-grams", "A baseline: stretches of n characters, and a shortlist."),
    },
    "score": {
        "frequency": Choice("Frequency", "The commonest pair wins."),
        "ratio": Choice("Ratio", "The pair's count over the product of its parts' counts."),
        "likelihood": Choice("Likelihood", "The pair that makes the corpus likeliest wins."),
    },
    "word_counts": {
        "raw": Choice("Raw", "Each occurrence counts."),
        "log": Choice("Logarithmic", "A word seen n times counts log₂(n + 1) times, rounded."),
        "type": Choice("One per type", "Each distinct word counts once, as in a dictionary."),
    },
    "base": {
        "chars": Choice("Characters", "Starts from the characters of the corpus."),
        "bytes": Choice("Bytes", "Starts from the 256 bytes; most letters are two or three."),
    },
    "boundary": {
        "prefix": Choice("Prefix  ▁a", "▁ stands for the space before a word."),
        "suffix": Choice("Suffix  a</w>", "</w> is fused to the last character of a word."),
        "suffix-separate": Choice("Separate  a </w>", "</w> is a symbol of its own."),
        "continuation": Choice("Continuation  ##a", "## marks a piece that continues a word."),
        "none": Choice("None", "Nothing marks where a word begins or ends."),
    },
    "split": {
        "words": Choice("Words", "Keeps each written word whole, and parts punctuation from it."),
        "whitespace": Choice("White space", "Splits at any white space, and drops it."),
        "spaces": Choice("Spaces", "Splits at ordinary spaces only."),
        "bert": Choice("BERT", "Splits at white space and around each punctuation mark."),
        "gpt2": Choice("GPT-2", "GPT-2's pattern. It parts marks and joiners from their letters."),
        "cl100k": Choice("cl100k", "GPT-4's pattern, with digits in groups of three."),
        "none": Choice("Raw lines", "Does not split, so tokens may span words."),
    },
    "ties": {
        "oldest": Choice("Oldest", "The pair of the oldest entries wins, as in Hugging Face."),
        "greatest": Choice("Greatest", "The last pair in code point order wins (subword-nmt)."),
        "least": Choice("Least", "The first pair in code point order wins, as in textbooks."),
        "first-seen": Choice("First seen", "The pair that occurs first in the corpus wins."),
    },
    "normalize": {
        "nfc": Choice("NFC", "Composes letters with their marks; changes nothing visible."),
        "nfd": Choice("NFD", "Parts letters from their marks, and Hangul into jamo."),
        "nfkc": Choice("NFKC", "NFC, and also turns wide, ligated and styled forms into plain."),
        "nfkd": Choice("NFKD", "NFD, and also turns wide, ligated and styled forms into plain."),
        "bert": Choice("BERT cleaning", "Deletes joiners and controls; spaces out ideographs."),
        "persian": Choice("Persian letters", "Turns Arabic yeh and kaf into the Persian letters."),
        "lowercase": Choice(
            "Lowercase", "Turns capitals into small letters, as the language does."
        ),
        "strip-accents": Choice("Strip accents", "Deletes all marks, Indic vowel signs too."),
        "whitespace": Choice("Tidy white space", "Makes each run one space and trims the line."),
    },
}

MEANINGS = {
    "preset": "A ready set of settings; each setting you change overrides it.",
    "algorithm": "How the entries are learned and how words are cut.",
    "size": "The number of entries, counting special tokens, bytes and the alphabet.",
    "merges": "The number of merges, instead of a size; 0 leaves just characters or bytes.",
    "base": "The smallest units, from which all entries are built.",
    "boundary": "How an entry shows that it begins, ends or continues a word.",
    "split": "How text is split into the words that no token may cross.",
    "split_digits": "Makes each digit a token of its own.",
    "normalize": "How text is rewritten before anything else.",
    "ties": "Which pair is merged when several are equally good.",
    "min_count": "Nothing is learned from fewer occurrences than this.",
    "max_length": "No entry is longer than this many characters (or bytes).",
    "coverage": "The share of running text that the alphabet must cover; the rarest characters go.",
    "alphabet": "Characters that get an entry even if the corpus lacks them.",
    "byte_fallback": "Writes a character without an entry as its bytes, so that nothing is lost.",
    "specials": "Tokens with a meaning for the model, never cut and never learned.",
    "replacements": "Your own rewrites, applied in order after the normalizers. \\u200c is ZWNJ.",
    "score": "What makes one pair better than another.",
    "min_gain": "Stops when no merge gains this much log likelihood.",
    "protected": "Strings that stay one token wherever they occur, such as names.",
    "start_token": "A special token that the template puts before each text.",
    "end_token": "A special token that the template puts after each text.",
    "word_counts": "How much more a frequent word counts than a rare one.",
    "transliterate": "Learns Cyrillic and Latin words together (ISO 9), so names are cut alike.",
    "ngram": "The length n of the n-grams.",
    "shortlist": "This many of the commonest words stay whole.",
    "hold_out": "Leaves one line in twenty out of training, to measure on unseen text.",
}
