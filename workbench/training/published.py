"""The model that an imported tokenizer, or any edit of one, belongs to."""

from pathlib import Path

from workbench.formats.hub_cache import published_as, snapshot_folder
from workbench.formats.weights.folder import has_weights
from workbench.formats.weights.rows import Edited
from workbench.training.origin import Imported, Origin
from workbench.training.saved import SavedTokenizer


def published_name(origin: Origin) -> tuple[str, str]:
    """Its repository and revision; two empty strings if they are not known."""
    if not isinstance(origin, Imported):
        return "", ""
    if origin.repository:
        return origin.repository, origin.revision
    return published_as(Path(origin.path))


def weights_at_hand(origin: Origin) -> Path | None:
    """The folder that it was imported from, or else its revision in this computer's cache."""
    source, (repository, revision) = Path(origin.source), published_name(origin)
    places = [source.parent if source.is_file() else source] if origin.source else []
    if repository:
        places.append(snapshot_folder(repository, revision))
    return next(filter(has_weights, places), None)


def edited_since_import(run: SavedTokenizer) -> Edited:
    """The entries that the size slider took count as removed."""
    origin = run.origin
    added, removed = sum(e.added for e in origin.edits), sum(e.removed for e in origin.edits)
    imported = origin.entries if isinstance(origin, Imported) else 0
    return Edited(added, max(removed, imported + added - run.entries))


def import_facts(origin: Origin) -> list[tuple[str, str]]:
    """Headings with their text. No folder is named, as that may give away too much."""
    repository, revision = published_name(origin)
    files = origin.files if isinstance(origin, Imported) else {}
    facts = [
        ("Repository", repository),
        ("Revision", revision),
        ("SHA-256", "\n".join(f"{name}: {sha256}" for name, sha256 in files.items())),
    ]
    return [fact for fact in facts if fact[1]]
