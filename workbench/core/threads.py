"""Running kernels on every core, with results in a fixed order."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")


def thread_count() -> int:
    chosen = os.environ.get("WORKBENCH_THREADS", "")
    return max(1, int(chosen)) if chosen.isdecimal() else min(os.cpu_count() or 1, 16)


def ordered_map(work: Callable[[T], R], items: Iterable[T], in_turn: bool = False) -> Iterator[R]:
    """Like `map`, but a few items ahead on other threads, so a stream stays a stream.

    With `in_turn`, one thread takes the items in order, so `work` may keep a state.
    """
    threads = thread_count()
    pending: deque[Future[R]] = deque()
    with ThreadPoolExecutor(1 if in_turn else threads) as pool:
        for item in items:
            pending.append(pool.submit(copy_context().run, work, item))
            if len(pending) > threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
