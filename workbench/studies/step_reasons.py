"""Why a merge won, in a sentence."""

from workbench.base.wording import counted
from workbench.tokenizer.settings import Settings
from workbench.training.merging.stepping import Step

_TIE_REASONS = {
    "oldest": "its parts are the oldest entries (the smallest ids)",
    "greatest": "it comes last in code point order",
    "least": "it comes first in code point order",
    "first-seen": "it occurs first in the corpus",
}
_SCORE_NAMES = {"frequency": "count", "ratio": "ratio", "likelihood": "gain in likelihood"}


def reason(step: Step, settings: Settings) -> str:
    if not step.candidates:
        rarer = f" that occurs {counted(settings.min_count, 'time')}" * (settings.min_count > 1)
        return f"No pair is left{rarer}, so there is nothing more to merge."
    best, score = step.candidates[0], _SCORE_NAMES[settings.score]

    def worth(value: float) -> str:
        return f"{value:,.0f}" if value == round(value) else f"{value:.5g}"

    if settings.min_gain is not None and best.score < settings.min_gain:
        return (
            f"The highest {score}, {worth(best.score)}, is below the minimum gain of "
            f"{worth(settings.min_gain)}, so nothing more is merged."
        )
    if step.tied > 1:
        return (
            f"{step.tied:,} pairs share the highest {score}, {worth(best.score)}. Under the tie "
            f"rule “{settings.ties}” this one wins, because {_TIE_REASONS[settings.ties]}."
        )
    rival = f"; the next best has {worth(step.candidates[1].score)}" if step.candidates[1:] else ""
    return f"It alone has the highest {score}, {worth(best.score)}{rival}."
