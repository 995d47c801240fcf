"""A language's coverage in words."""

from collections.abc import Sequence

from workbench.analysis.audit.scorecard import UNREADABLE
from workbench.analysis.languages.catalogue import Language
from workbench.analysis.languages.coverage import CHANGED, DELETED, SPLIT, UNKNOWN, Coverage
from workbench.analysis.languages.line_costs import Premium
from workbench.core.unicode.display import display_text, in_quotes
from workbench.core.wording import counted, percent

SHORT_SAMPLES = (
    "The samples are short, and not translations, so they give no premium. "
    "Compare them within a script."
)
_NAMED = 8
_DOES = {
    UNKNOWN: "lacks {}",
    DELETED: "deletes {}",
    CHANGED: "changes {}",
    SPLIT: "splits {} into bytes",
}


def status(coverage: Coverage) -> str:
    """The worst that happens to it, in a word or two."""
    letters = coverage.letters
    if coverage.unreadable:
        return UNREADABLE
    if letters[UNKNOWN] or letters[DELETED]:
        return "letters missing"
    if coverage.loses_text:
        return "text lost"
    if letters[CHANGED]:
        return "letters changed"
    if letters[SPLIT]:
        return "letters in bytes"
    if coverage.language.letters:
        return "letters whole"
    return "no alphabet listed" if coverage.sample else "no data"


def reasons(coverage: Coverage, premium: Premium | None, names_letters: bool = True) -> list[str]:
    """Sentences about one tokenizer, the weightiest first."""
    said, alphabet = [], coverage.language.letters
    if coverage.lost_share and (coverage.unreadable or coverage.loses_text):
        lost = f"{percent(coverage.lost_share)} of the characters are unknown or deleted"
        said.append(
            f"It {'cannot read' if coverage.unreadable else 'loses some of'} the sample: {lost}."
        )
    elif coverage.unreadable:
        said.append("It cannot read this language.")
    if premium and premium.value is not None and premium.corpus != premium.reference:
        flattered = ", a figure that unknown tokens flatter" if premium.flattered else ""
        said.append(
            f"On the parallel set, {in_quotes(premium.corpus)} takes {premium} the tokens of "
            f"{in_quotes(premium.reference)}{flattered}."
        )
    if coverage.cost is not None:
        said.append(f"The sample takes {coverage.cost:.2f} tokens per character.")
    for fault, letters in coverage.letters.items():
        if letters:
            some = f"{len(letters):,} of the alphabet's {counted(len(alphabet), 'letter')}"
            named = f" ({named_letters(letters)})" if names_letters else ""
            said.append(f"It {_DOES[fault].format(some)}{named}.")
    if alphabet and not any(coverage.letters.values()):
        said.append(f"It keeps all {counted(len(alphabet), 'letter')} whole.")
    return said or ["There is no alphabet or sample to try it on."]


def named_letters(letters: Sequence[str]) -> str:
    """The first few, small ones before capitals."""
    first = sorted(letters, key=str.isupper)[:_NAMED]
    return " ".join(map(display_text, first)) + (" …" if len(letters) > _NAMED else "")


def people(speakers: int) -> str:
    for size, unit in ((10**9, "billion"), (10**6, "million")):
        if speakers >= size:
            return f"{speakers / size:.{0 if speakers >= 10 * size else 1}f} {unit}"
    return f"{speakers:,}"


def describe_language(language: Language) -> str:
    speakers = f"{people(language.speakers)} speakers" if language.speakers else ""
    size = sum(map(len, language.sample))
    sample = f"a short sample of {size:,} characters" if size else "no sample"
    return " · ".join(filter(None, [language.code, f"{language.script} script", speakers, sample]))
