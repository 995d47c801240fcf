"""The kernel decorator, and the primitives that kernels in other files may call.

A kernel allocates nothing: its caller passes every array. That lets numba leave out reference
counting, which makes small helpers free and compiling quick.
A kernel may call the helpers of this file and of the files beside its own.
"""

import io
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba.core.caching import CacheImpl, FunctionCache, IndexDataCacheFile
from numba.extending import intrinsic

from workbench.core.arrays import Bytes, Ints
from workbench.core.kernel_cache import Locator, cache_folder

F = TypeVar("F", bound=Callable[..., Any])

_OPTIONS = {"nogil": True, "_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_GOLDEN = -0x61C8864680B583EB  # 2⁶⁴ / φ, as a signed number
EMPTY = -1

CacheImpl._locator_classes.insert(0, Locator)


class _CheckedFiles(IndexDataCacheFile):  # type: ignore[misc]
    """Each file ends with a checksum, which pickle ignores. A damaged one counts as missing."""

    @contextmanager
    def _open_for_write(self, path: str) -> Iterator[io.BytesIO]:
        yield (content := io.BytesIO())
        with super()._open_for_write(path) as file:
            file.write(content.getvalue() + zlib.crc32(content.getvalue()).to_bytes(4))

    def _load_index(self) -> Any:
        return super()._load_index() if _is_whole(self._index_path) else {}

    def _load_data(self, name: str) -> Any:
        return super()._load_data(name) if _is_whole(self._data_path(name)) else None


def _is_whole(path: str) -> bool:
    with suppress(OSError):
        data = Path(path).read_bytes()
        return any(data[:1]) and zlib.crc32(data[:-4]).to_bytes(4) == data[-4:]
    return False


class _KernelCache(FunctionCache):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        stamp = self._impl.locator.get_source_stamp()
        self._cache_file = _CheckedFiles(self._cache_path, self._impl.filename_base, stamp)

    def save_overload(self, signature: Any, data: Any) -> None:
        with suppress(OSError):  # on a full disk, the next command compiles it again
            super().save_overload(signature, data)

    def load_overload(self, signature: Any, context: Any) -> Any:
        """Without first importing the 500 modules that only compiling needs: a third of a start.

        Compiled code could miss numba's allocator for that, but a kernel allocates nothing.
        """
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, context)


@cache
def _helpers_stamp(folder: Path) -> str:
    files = [*Path(__file__).parent.glob("*.py"), *folder.glob("*.py")]
    sources = (file.read_bytes() for file in sorted(files))
    return f"{zlib.crc32(b''.join(source for source in sources if b'@helper' in source)):08x}"


def kernel(function: F) -> F:
    """Compile a function that Python calls."""
    # numba's cache notices edits to the kernel's own file only, but is keyed by this name.
    function.__qualname__ += "_" + _helpers_stamp(Path(function.__globals__["__file__"]).parent)
    compiled = numba.njit(**_OPTIONS)(function)
    if cache_folder() is not None:
        compiled._cache = _KernelCache(function)
    return cast(F, compiled)


def helper(function: F) -> F:
    """Compile a function that only kernels call."""
    return cast(F, numba.njit(no_cpython_wrapper=True, forceinline=True, **_OPTIONS)(function))


def subroutine(function: F) -> F:
    """A helper that is called from many places, and too large to copy into each."""
    return cast(F, numba.njit(no_cpython_wrapper=True, **_OPTIONS)(function))


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, arguments[0])
    return builder.gep(array.data, [arguments[1]])


def _load64(typing_context: Any, data: Any, position: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = _address(context, builder, signature, arguments)
        return builder.load(builder.bitcast(address, ir.IntType(64).as_pointer()), align=1)

    return numba.int64(data, numba.int64), generate


def _store64(typing_context: Any, data: Any, position: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = _address(context, builder, signature, arguments)
        builder.store(arguments[2], builder.bitcast(address, ir.IntType(64).as_pointer()), align=1)

    return numba.void(data, numba.int64, numba.int64), generate


def _prefetch(typing_context: Any, array: Any, position: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pointer, number = ir.IntType(8).as_pointer(), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [pointer, number, number, number])
        call = builder.module.declare_intrinsic("llvm.prefetch", [pointer], kind)
        address = builder.bitcast(_address(context, builder, signature, arguments), pointer)
        builder.call(call, [address, number(0), number(3), number(1)])

    return numba.void(array, numba.int64), generate


# The eight bytes at a position, little-endian.
load64 = cast(Callable[[Bytes, int], int], intrinsic(_load64))
store64 = cast(Callable[[Bytes, int, int], None], intrinsic(_store64))
# Start loading an array's element (by flat index) into the cache, so that misses overlap.
prefetch = cast(Callable[[Any, int], None], intrinsic(_prefetch))


@helper
def mix(value: int) -> int:
    """Spread the bits of a hash."""
    value *= _GOLDEN
    return value ^ ((value >> 32) & 0xFFFFFFFF)


@helper
def read_character(data: Bytes, at: int) -> tuple[int, int]:
    """The code point at a position of valid UTF-8, and the position after it."""
    lead: Any = np.int64(data[at])
    if lead < 0x80:
        return lead, at + 1
    size = 2 if lead < 0xE0 else 3 if lead < 0xF0 else 4
    code = lead & (0x7F >> size)
    for position in range(at + 1, at + size):
        code = (code << 6) | (np.int64(data[position]) & 0x3F)
    return code, at + size


@helper
def copy_bytes(source: Bytes, start: int, end: int, target: Bytes, at: int) -> int:
    """Append to `target` at `at`, and return the new end. What lies past that may be overwritten.

    Most strings are short, and moving 16 bytes whatever their length leaves no branch to guess.
    """
    stop = at + end - start
    if end + 16 > len(source) or stop + 16 > len(target):
        for offset in range(end - start):
            target[at + offset] = source[start + offset]
        return stop
    while True:
        store64(target, at, load64(source, start))
        store64(target, at + 8, load64(source, start + 8))
        start, at = start + 16, at + 16
        if at >= stop:
            return stop


def pair_table(capacity: int) -> Ints:
    """An empty hash table of (key, value) rows for that many pairs of numbers."""
    return np.full((1 << (2 * capacity + 1).bit_length(), 2), EMPTY, np.int64)


@helper
def pair_key(left: int, right: int) -> int:
    return (left << 32) | right


@helper
def pair_slot(table: Ints, key: int) -> int:
    """The row that holds a key, or the empty row where it belongs."""
    mask = len(table) - 1
    slot = mix(mix(key)) & mask
    while table[slot, 0] != key and table[slot, 0] != EMPTY:
        slot = (slot + 1) & mask
    return slot
