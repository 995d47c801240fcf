"""Where a figure misleads."""

from workbench.analysis.audit.metrics import Metric
from workbench.analysis.audit.scorecard import MANY_UNKNOWN, MOSTLY_UNREAD, Cell, Scorecard
from workbench.core.wording import percent

_FEW_WORDS = 500
_BY_WORD = ("fertility", "continued", "continued_types")
_BY_LENGTH = ("fertility", "premium", "tokens", "characters_per_token", "bytes_per_token")
_FLATTERED = (*_BY_LENGTH, "bits_per_character", "cuts_in_graphemes", "grapheme_cut_share")
_WITHIN = (
    "compares languages within one tokenizer. Compare tokenizers by their tokens for the same text."
)
_ALWAYS = {
    "characters_per_token": "It is not comparable across scripts: a character can be a word.",
    "bytes_per_token": "It is not comparable across scripts, whose letters take 1 to 4 bytes.",
    "premium": f"A premium {_WITHIN}",
    "gini": f"The Gini coefficient {_WITHIN}",
    **dict.fromkeys(("renyi_observed", "renyi_whole"), "It tends to favour the smallest size."),
    **dict.fromkeys(
        ("types", "used", "used_under_5", "used_under_100"),
        "It depends on the corpus's size: more text uses more entries.",
    ),
    "bits_per_character": "It is a proxy from a very small model, not translation quality.",
}


def general_caution(key: str) -> str:
    return _ALWAYS.get(key, "")


def own_cautions(card: Scorecard, cell: Cell, key: str, brief: bool = False) -> list[str]:
    """Those that this tokenizer or this corpus brings about. Brief ones suit many cells at once."""
    measured, found = cell.measured, []
    if key in ("premium", "gini") and (withheld := _withheld(card, cell, key, brief)):
        return [withheld]
    if key == "premium" and (rival := card.thriftier(cell)):
        other, theirs = rival.tokenizer, rival.measured.tokens
        counts = "" if brief else f" ({measured.tokens:,} against {theirs:,})"
        found.append(
            f"Its premium is lower than that of {other}, yet it needs more tokens{counts}. "
            f"The premium is low because it is worse at {card.reference(cell.corpus)}."
        )
    if key in _FLATTERED and measured.unknown_share > MANY_UNKNOWN:
        verdict = "an illusion" if cell.unread else "flattered"
        least = f"over {MOSTLY_UNREAD if cell.unread else MANY_UNKNOWN:.0%}"
        share = least if brief else percent(measured.unknown_share)
        found.append(
            f"This figure is {verdict}: {share} of the characters "
            "vanish into unknown tokens, which cost little because they say nothing."
        )
    if key in _BY_WORD and cell.unspaced and not (key == "fertility" and cell.treebank_words):
        found.append(
            "This text has no spaces between its words, so a “word” here is a clause or a line "
            "and figures by word mean nothing. Use tokens, or characters per token."
        )
    if card.held_only and measured.words < _FEW_WORDS and not cell.unspaced:
        few = f"fewer than {_FEW_WORDS}" if brief else f"only {measured.words:,}"
        found.append(f"It rests on {few} held-out words.")
    return found


def _withheld(card: Scorecard, cell: Cell, key: str, brief: bool) -> str:
    cells = card.translations(cell)
    if not cells:
        return "This corpus is not among the parallel ones."
    needed = dict.fromkeys(cells if key == "gini" else [cells[0], cell])
    unread = ", ".join(each.corpus for each in needed if each.unread)
    limit = f"over {MOSTLY_UNREAD:.0%} of the characters are unknown"
    name = "Gini coefficient" if key == "gini" else key
    where = f" in {unread}" if not brief or unread != cell.corpus else ""
    return f"The {name} is withheld, because {limit}{where}." if unread else ""


def shared_cautions(card: Scorecard, key: str) -> list[str]:
    """Those that hold for this figure throughout the scorecard."""
    found = [_ALWAYS[key]] if key in _ALWAYS else []
    if key in (*_BY_LENGTH, *_BY_WORD) and card.splits_differ:
        found.append(
            "These tokenizers have different pre-tokenizers, so part of any difference is not "
            "their vocabularies' doing."
        )
    return found


def longest_sound(card: Scorecard, metric: Metric) -> float:
    """What a full bar stands for. A figure that misleads must not dwarf the others."""
    cells = card.cells.values()
    sound = [cell for cell in cells if not own_cautions(card, cell, metric.key)] or cells
    return max(metric.value(card, cell) or 0 for cell in sound)
