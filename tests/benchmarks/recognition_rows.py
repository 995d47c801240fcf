"""How often an unmarked encoding is recognised, asked about or misread, on real text."""

import io
import random
import unicodedata
from collections import Counter

from tests.benchmarks.frame import Line
from tests.support.data import corpus_lines
from workbench.core.errors import WorkbenchError
from workbench.corpus.decoding import TextStream

OLD = [("en", "cp1252"), ("de", "cp1252"), ("fi", "cp1252"), ("tr", "cp1254"), ("ru", "cp1251")]
OLD += [("fa", "cp1256"), ("ko", "cp949"), ("ja", "cp932"), ("zh", "gb18030"), ("zh", "cp950")]
WIDE = [
    (language, f"utf-16-{end}") for language in ("fa", "ko", "ja", "zh") for end in ("le", "be")
]
SIZES, TRIALS = (30, 300, 3000, 30_000), 25


def outcome(data, expected):
    try:
        stream = TextStream(io.BufferedReader(io.BytesIO(data)), "file", detect=True)
        return "right" if list(stream.lines()) == expected else "wrong"
    except WorkbenchError:
        return "asked"


def excerpts(language, encoding, size, rng):
    text = unicodedata.normalize("NFC", "\n".join(corpus_lines(language))).replace("\ufeff", "")
    text = text.replace("ی", "ي") if encoding == "cp1256" else text
    for _ in range(TRIALS):
        start = rng.randrange(len(text) - size)
        yield text[start : start + size].strip().encode(encoding, "ignore")


def with_strays(data, rng):
    data = bytearray(data)
    for _ in range(rng.randint(1, 8)):
        data.insert(rng.randrange(len(data)), rng.randrange(0x80, 0x100))
    return bytes(data)


def misread(work, tally):
    wrong = sum(count for result, count in tally.items() if result.startswith("wrong"))
    notes = ", ".join(f"{count} {result}" for result, count in tally.most_common())
    return Line(work, wrong, "misread", notes=notes)


def recognition(bench):
    rng = random.Random(1)
    for size in SIZES:
        for title, cases in (("old encodings", OLD), ("UTF-16", WIDE)):
            tally = Counter()
            for language, encoding in cases:
                for data in excerpts(language, encoding, size, rng):
                    result = outcome(data, data.decode(encoding).split("\n"))
                    tally[result if result == "right" else f"{result} {language} {encoding}"] += 1
            yield misread(f"{size} characters, {title}", tally)
        tally = Counter()
        for language, encoding in [
            ("en", "ascii"),
            *((k, "utf-8") for k in ("en", "de", "fa", "zh")),
        ]:
            for data in excerpts(language, encoding, size, rng):
                damaged = with_strays(data, rng)
                tally[outcome(damaged, damaged.decode(errors="replace").split("\n"))] += 1
        yield misread(f"{size} characters, UTF-8 with stray bytes", tally)


ROWS = {"recognition": recognition}
