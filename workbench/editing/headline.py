"""What an edit does, in a few sentences."""

from collections.abc import Sequence

from workbench.core.wording import percent
from workbench.editing.record import quoted_names
from workbench.editing.tables import EffectRow

_MOST_TOLD = 2
_NOTICEABLE = 0.05  # per cent, or points of F1


def headline(figures: Sequence[EffectRow]) -> list[str]:
    """The figures are in the order of the preview."""
    moved = [figure for figure in figures if abs(figure.change or 0) >= _NOTICEABLE]
    told = [_about_gold(each) for each in moved if each.measure == "boundary F1"][:1]
    cured = [each for each in moved if each.measure == "unknowns" and not each.harm]
    told += [
        f"Unknown tokens in “{each.owner.name}” fall from {each.before:,} to {each.after:,}."
        for each in cured[:1]
    ]
    fewer = [each for each in moved if each.measure == "tokens" and (each.change or 0) < 0]
    fewer.sort(key=lambda each: each.is_flattered)
    gains = [f"{-(each.change or 0):.1f}% in “{each.owner.name}”" for each in fewer[:_MOST_TOLD]]
    if gains:
        told.insert(0, f"Tokens fall by {' and by '.join(gains)}.")
    return told


def _about_gold(figure: EffectRow) -> str:
    words = "held-out words of " if "held-out words" in figure.remarks else ""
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
    extent = f" (up to {percent(most / 100)} more tokens)" if most > 0 else ""
    return f"It harms {quoted_names(each.owner.name for each in harmed)}{extent}."
