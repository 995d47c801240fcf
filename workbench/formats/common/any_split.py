"""BPE as SentencePiece and tiktoken do it: any two neighbours merge if they spell an entry.

Inside an entry's span, merges happen as they would if it stood alone. So only one pair ever makes
it: the last that is merged in the entry on its own. A list of those pairs cuts every text alike.
"""

import heapq
from collections.abc import Iterator, Mapping

from workbench.core.progress import Progress
from workbench.formats.common.reading import quoted
from workbench.formats.interface import Unsupported
from workbench.tokenizer.models.bpe import Bpe


def last_cut(token: str, priorities: Mapping[str, int]) -> int | None:
    """Where the two parts of the merge that makes a token meet; None if it is never made."""
    size, cut = len(token), None
    ends, starts = list(range(1, size + 1)), list(range(-1, size))  # by start; by end
    queue = [
        (priority, at, at + 2)
        for at in range(size - 1)
        if (priority := priorities.get(token[at : at + 2])) is not None
    ]
    heapq.heapify(queue)
    while queue:
        _, start, end = heapq.heappop(queue)
        middle = ends[start]
        if not 0 < middle < size or ends[middle] != end:
            continue
        ends[start], ends[middle], starts[end], cut = end, 0, start, middle
        if start and (priority := priorities.get(token[starts[start] : end])) is not None:
            heapq.heappush(queue, (priority, starts[start], end))
        if end < size and (priority := priorities.get(token[start : ends[end]])) is not None:
            heapq.heappush(queue, (priority, start, ends[end]))
    return cut if size and ends[0] == size else None


def pairs_of(priorities: Mapping[str, int], progress: Progress) -> Iterator[tuple[str, str]]:
    """The merges, lowest priority first."""
    for number, token in enumerate(sorted(priorities, key=priorities.__getitem__)):
        if not number % 2048:
            progress.update("Working out the merges", number / len(priorities))
        if cut := last_cut(token, priorities):
            yield token[:cut], token[cut:]


def priorities_of(model: Bpe, tokens: list[str], reader: str, progress: Progress) -> dict[str, int]:
    """Priorities of these entries under which the reader cuts as the model does."""
    ids, first = model.vocabulary.ids, dict[int, int]()
    for result, priority in zip(model.results, model.priorities, strict=True):
        first.setdefault(result, priority)
    last = max(first.values(), default=0) + 1
    priorities = {token: first.get(ids[token], last) for token in tokens}
    levels = sorted(set(priorities.values()))
    following = dict(zip(levels, [*levels[1:], last + 1], strict=True))
    for left, right in pairs_of(priorities, progress):
        rank = model.rank_of(ids.get(left, -1), ids.get(right, -1))
        if rank is None or model.priorities[rank] >= following[priorities[left + right]]:
            raise Unsupported(
                f"{reader} joins any two neighbours that spell an entry. It would make "
                f"{quoted(left + right)} from {quoted(left)} and {quoted(right)} where this "
                "tokenizer does not."
            )
    return priorities
