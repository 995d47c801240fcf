"""Seeded damage to sample files, for fuzzing readers.

    for case in cases({"a.txt": b"..."}, seed=1, quick=200):
        case.name, case.data

`WORKBENCH_FUZZ_SECONDS` makes `cases` go on for that long, with the same first cases.
"""

import gzip
import io
import itertools
import os
import random
import re
import time
import zipfile
from typing import NamedTuple

_PIECES = [
    *(bytes([byte]) for byte in b"\0\t\n\r \"'\\,;:.-+=<>&#@|{}[]019\x1a\x7f\x80\xc3\xe2\xff"),
    *(sign.encode() for sign in "\ufeff\u200c\u2028\x85\u0301۱²한🦊\U0010ffff"),
    *b'null true nan NaN Infinity [] {} "" \\u0000 \\ud800 &#0; &#xd800; &x; <![ <!-- ../'.split(),
    *(b"\xed\xa0\x80", b"\xff\xfe", b"\xfe\xff", b"\r\n", b" @@", b"[" * 3000, b"<a>" * 3000),
]
_NUMBERS = [b"0", b"-1", b"1.5", b"1e999", b"1,000", b"%d" % 2**31, b"%d" % 2**64, b"9" * 5000]
_NUMBER, _WORD = re.compile(rb"\d+"), re.compile(rb'"[^"\n]*"|[A-Za-z_]+')


class Case(NamedTuple):
    number: int
    name: str  # of the sample
    data: bytes


def fuzz_seconds():
    return float(os.environ.get("WORKBENCH_FUZZ_SECONDS") or 0)


def cases(samples, seed, quick):
    """Damaged copies of `samples`, a mapping of names to bytes. Each has a seed of its own."""
    names, end = sorted(samples), time.monotonic() + fuzz_seconds()
    for number in itertools.count():
        if number >= quick and time.monotonic() >= end:
            return
        name = names[number % len(names)]
        yield Case(number, name, mutate(samples[name], random.Random(f"{seed}-{number}")))


def mutate(data, rng):
    """One to four changes. Packed files are mostly changed inside, past their checksums."""
    if data.startswith(b"\x1f\x8b") and rng.random() < 0.5:
        return gzip.compress(mutate(gzip.decompress(data), rng), mtime=0)
    if data.startswith(b"PK\x03\x04") and rng.random() < 0.7:
        return _inside_zip(data, rng)
    for _ in range(rng.choice((1, 1, 2, 4))):
        data = rng.choice(_CHANGES)(data, rng)
    return data


def _inside_zip(data, rng):
    out = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(out, "w") as new:
        chosen = rng.choice(old.namelist())
        for name in old.namelist():
            if name != chosen:
                new.writestr(zipfile.ZipInfo(name), old.read(name))
            elif rng.random() < 0.95:
                new.writestr(zipfile.ZipInfo(name), mutate(old.read(name), rng))
    return out.getvalue()


def _span(data, rng):
    start = rng.randint(0, len(data))
    return start, min(len(data), start + rng.choice((1, 1, 2, 8, 64)))


def _flip(data, rng):
    at, _ = _span(data, rng)
    flipped = bytes(byte ^ 1 << rng.randrange(8) for byte in data[at : at + 1])
    return data[:at] + flipped + data[at + 1 :]


def _insert(data, rng):
    start, end = _span(data, rng)
    return data[:start] + rng.choice(_PIECES) + data[rng.choice((start, end)) :]


def _noise(data, rng):
    start, end = _span(data, rng)
    return data[:start] + rng.randbytes(end - start) + data[end:]


def _repeat(data, rng):
    start, end = _span(data, rng)
    return data[:start] + data[start:end] * rng.choice((0, 0, 2, 50)) + data[end:]


def _cut(data, rng):
    at, _ = _span(data, rng)
    return data[:at] if rng.random() < 0.7 else data[at:]


def _move_line(data, rng):
    lines = data.split(b"\n")
    line = lines.pop(rng.randrange(len(lines)))
    for _ in range(rng.randrange(3)):
        lines.insert(rng.randint(0, len(lines)), line)
    return b"\n".join(lines)


def _replace(pattern, others):
    def change(data, rng):
        if not (found := list(pattern.finditer(data))):
            return _insert(data, rng)
        start, end = rng.choice(found).span()
        new = rng.choice(others) if rng.random() < 0.7 else rng.choice(found)[0]
        return data[:start] + new + data[end:]

    return change


_CHANGES = [_flip, _insert, _insert, _noise, _repeat, _cut, _move_line]
_CHANGES += [_replace(_NUMBER, _NUMBERS), _replace(_WORD, _PIECES + _NUMBERS)]
