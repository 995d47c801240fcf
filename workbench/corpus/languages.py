"""The languages of corpora, as BCP 47 tags."""

from workbench.core.errors import WorkbenchError


def language_tag(typed: str) -> str:
    """In its standard form: `tur` is `tr`."""
    import langcodes  # slow to import

    if not langcodes.tag_is_valid(typed.strip()):
        raise WorkbenchError(
            f"“{typed}” is not a language tag. Try one such as tr, quc or sr-Latn."
        )
    return langcodes.standardize_tag(typed.strip())
