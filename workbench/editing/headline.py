"""What an edit does, in a few sentences."""

from collections.abc import Sequence

from workbench.core.wording import percent
from workbench.editing.record import quoted_names
from workbench.editing.tables import EffectRow

_MOST_TOLD = 2
_NOTICEABLE = 0.05  # per cent, or points of F1


def headline(figures: Sequence[EffectRow]) -> list[str]:
    """The figures are in the order of the preview."""
    moved, told = [each for each in figures if abs(each.change or 0) >= _NOTICEABLE], []
    fewer = [each for each in moved if each.measure == "tokens" and (each.change or 0) < 0]
    fewer = [each for each in fewer if not each.owner.effect.harm]
    fewer.sort(key=lambda each: (each.is_flattered, each.change))
    if gains := [f"{-(each.change or 0):.1f}% in “{each.owner.name}”" for each in fewer]:
        told.append(f"Tokens fall by {' and by '.join(gains[:_MOST_TOLD])}.")
    cured = [each for each in moved if each.measure == "unknowns" and not each.harm]
    cured.sort(key=lambda each: (each.is_flattered, (each.after or 0) - (each.before or 0)))
    told += [
        f"Unknown tokens in “{each.owner.name}” fall from {each.before:,} to {each.after:,}."
        for each in cured[:1]
    ]
    for each in [each for each in moved if each.measure == "boundary F1"][:1]:
        if not told or not {"held-out words", "guided"}.isdisjoint(each.remarks):
            told.append(_about_gold(each))
    return told


def _about_gold(figure: EffectRow) -> str:
    words = "held-out words of " if "held-out words" in figure.remarks else ""
    words = "the guiding words of " if "guided" in figure.remarks else words
    way = "rises" if (figure.change or 0) > 0 else "falls"
    cost = ""
    if figure.cost and (growth := figure.cost.effect.growth):
        side = "more" if growth > 0 else "fewer"
        cost = f", with {percent(abs(growth))} {side} tokens in “{figure.cost.name}”"
    return (
        f"Boundary F1 on {words}“{figure.owner.name}” {way} from {figure.before:.1f} to "
        f"{figure.after:.1f}{cost}."
    )


def harm_done(figures: Sequence[EffectRow]) -> str:
    """With how much, since a tenth of a per cent is harm too."""
    harmed = [figure for figure in figures if figure.owner.effect.harm]
    if not harmed:
        return "It harms none of this project's texts." if figures else ""
    growths = [each.change or 0 for each in harmed if each.measure == "tokens"]
    most = max(growths, default=0)
    extent = f" (at most {max(most, 0.1):.1f}% more tokens)" if most > 0 else ""
    return f"It harms {quoted_names(each.owner.name for each in harmed)}{extent}."
