"""Figures as plain data, so that a project can keep them. What cannot be read is measured anew."""

import time
import zlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple, Protocol, get_origin

import msgspec
import numpy as np

from workbench.analysis.audit.intervals import FEWEST_LINES, RESAMPLES
from workbench.analysis.audit.measurement import Count, Measurement
from workbench.analysis.audit.train_overlap import MEANINGS, TrainOverlap
from workbench.core.arrays import Floats, Ints
from workbench.core.validation import convert, require
from workbench.core.version import VERSION

FORMAT = 1
MEASUREMENT, OVERLAP = "measurement", "overlap"
_MOST_BYTES = 1 << 24  # before compression; larger figures are not kept
_SAVING_SECONDS = 3.0


class Slot(NamedTuple):
    """The place of one result."""

    run_id: int
    corpus_id: int
    held_only: bool
    kind: str
    basis: str  # all else that it depends on

    @classmethod
    def of(cls, key: tuple[int, int, bool], kind: str, hashes: Sequence[str]) -> "Slot":
        return cls(*key, kind, " ".join([str(FORMAT), VERSION, *hashes]))


class FigureStore(Protocol):
    def read(self, slots: Sequence[Slot]) -> dict[Slot, bytes]:
        """Those that it has."""

    def write(self, figures: Mapping[Slot, bytes]) -> bool:
        """False if it cannot be done at once."""


def recall(store: FigureStore | None, slots: Sequence[Slot]) -> dict[Slot, Any]:
    found = {}
    for slot, data in (store.read(slots) if store and slots else {}).items():
        with suppress(ValueError, RecursionError, msgspec.DecodeError, zlib.error):
            found[slot] = _READERS[slot.kind](zlib.decompressobj().decompress(data, _MOST_BYTES))
    return found


class Keeper:
    """Saves new figures every few seconds, since each transaction waits for the disk."""

    def __init__(self, store: FigureStore | None) -> None:
        self._store, self._unsaved, self._tried = store, dict[Slot, bytes](), time.monotonic()

    def keep(self, slot: Slot, figures: Measurement | TrainOverlap) -> None:
        if self._store is None:
            return
        data = msgspec.msgpack.encode(figures, enc_hook=_array_bytes)
        if len(data) <= _MOST_BYTES:
            self._unsaved[slot] = zlib.compress(data, 1)
        if time.monotonic() - self._tried > _SAVING_SECONDS:
            self.save()

    def save(self) -> None:
        if self._store and self._unsaved and self._store.write(self._unsaved):
            self._unsaved = {}
        self._tried = time.monotonic()


@contextmanager
def keeping(store: FigureStore | None) -> Iterator[Keeper]:
    """What was measured before a Stop is kept too."""
    keeper = Keeper(store)
    try:
        yield keeper
    finally:
        keeper.save()


def _array_bytes(array: Any) -> bytes:
    """Every array of a measurement holds whole numbers."""
    return bytes(array.astype("<i8").tobytes())


def _revived(kind: Any, value: Any) -> Any:
    if get_origin(kind) is Counter:
        return Counter(convert(value, dict[str, Count]))
    numbers: Ints = np.frombuffer(convert(value, bytes), "<i8")
    require((numbers >= 0).all(), "a count is negative")
    return numbers.astype(np.float64 if kind == Floats else np.int64)


def _read_measurement(data: bytes) -> Measurement:
    found = msgspec.msgpack.decode(data, type=Measurement, dec_hook=_revived)
    require(found.uses.all() and len(found.uses) <= found.size, "the uses do not fit the entries")
    for each in filter(None, (found.resampled_tokens, found.resampled_words)):
        require(
            each.blocks >= FEWEST_LINES and len(each.sums) == RESAMPLES, "resamples are missing"
        )
    return found


def _read_overlap(data: bytes) -> TrainOverlap:
    found = msgspec.msgpack.decode(data, type=TrainOverlap)
    require(found.label in MEANINGS and 0 <= (found.share or 0) <= 1, "it is no overlap")
    return found


_READERS = {MEASUREMENT: _read_measurement, OVERLAP: _read_overlap}
