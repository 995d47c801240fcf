"""Damaged corpora and gold files are read, or refused with the product's own error.

`WORKBENCH_FUZZ_SECONDS=600` makes each test go on for ten minutes.
"""

import bz2
import gzip
import json
import lzma
import random

import pytest

from tests.support.field_files import FILES
from tests.support.mutation import cases
from tests.support.office import docx, paragraphs, xlsx, zipped
from tests.support.texts import sample_lines
from workbench.core.errors import WorkbenchError
from workbench.core.progress import Progress
from workbench.corpus.check import check_lines
from workbench.corpus.files import CorpusFiles, listed_files, reading_notes, survey
from workbench.corpus.gold.reading import read_gold
from workbench.corpus.readers import READERS
from workbench.corpus.readers.detection import Reading

LINES = [sample_lines(language)[0] for language in ("en", "fa", "ko", "zh")]
TEXT, KOREAN = "\n".join(LINES), "\r\n".join(sample_lines("ko")[:3])
ROWS = [("the", 1200), ('"', 45), ("010", 7), ("می\u200cرود", 3)]
TREEBANK = "# text = zum Haus\n" + "".join(
    f"{number}\t{form}\t{form}+x\t_\t_\t_\t0\t_\t_\tSpaceAfter=No\n"
    for number, form in [("1-2", "zum"), (1, "zu"), (2, "dem"), ("2.1", "_"), (3, "Haus")]
)
MARKUP = f"<p n='1'>{LINES[1]}<lb break='no'/>&amp;&#233;<note>a</note><!-- b --></p><pre>c</pre>"
CORPORA = {
    "a.txt": TEXT,
    "wide.txt": TEXT.encode("utf-16-be"),
    "marked.txt": TEXT.encode("utf-32"),
    "old.txt": KOREAN.encode("cp949"),
    "a.txt.gz": gzip.compress(TEXT.encode(), mtime=0),
    "a.txt.bz2": bz2.compress(TEXT.encode()),
    "a.txt.xz": lzma.compress(TEXT.encode()),
    "a.zip": zipped({"متن/a.txt": TEXT, "b.xml": "<TEI><text>b</text></TEI>", "c.csv": "text\nc"}),
    "a.docx": docx(paragraphs(LINES) + '<w:p><w:sym w:char="F0E0"/><w:br/></w:p>', footer1=""),
    "a.html": f'<!DOCTYPE html><meta charset="gbk"><script>a</script>{MARKUP}',
    "a.xml": f'<?xml version="1.0" encoding="UTF-8"?><TEI><text>{MARKUP}</text></TEI>',
    "a.jsonl": "\n".join(json.dumps({"id": 1, "text": line}) for line in LINES),
    "a.json": json.dumps([{"text": line, "in": {"a": "b"}} for line in LINES], indent=1),
    "a.csv": 'Title\n\nid,text\n1,"a, ""b""\nc"\n2,d\n',
    "a.tsv": 'id\ttext\n1\t"a" b\n2\tc\n',
    "a.xlsx": xlsx([["id", "text"], *enumerate(LINES)]),
    "a.conllu": TREEBANK,
    "counts.tsv": "".join(f"{word}\t{count:,}\n" for word, count in ROWS),
    "counts.csv": 'sep=;\nrank;word;count\n1;"a;b";1.200\n2;c;3\n3;total;1203\n',
    "counts.txt": "".join(f"{count:7} {word}\n" for word, count in ROWS),
    "counts.xlsx": xlsx(Notes=[["A list"]], Data=[["word", "count"], *ROWS]),
}
GOLD = {
    "a.tsv": "unkind\tun @@kind\t010\nice cream\tice @@cream\t001\nnan\tnan\t000\n",
    "a.csv": 'A list\n\nmorphemes,word\n"un+kind",unkind\nکتاب+ها,کتابها\n',
    "spread.csv": "unkindly;un;kind;ly\ncats;cat;s;\n",
    "a.txt": "unkind un kind\ncats cat s\n",
    "wide.txt": "도서관에서\t도서관-에서\r\n학생들이\t학생-들-이\r\n".encode("utf-16"),
    "old.txt": "도서관에서\t도서관-에서\r\n학생들이\t학생-들-이\r\n".encode("cp949"),
    "a.gz": gzip.compress(b"unkind\tun|kind\ncats\tcat|s\n", mtime=0),
    "a.xlsx": xlsx([["word", "analysis"], ["unkind", "un+kind"], [10, 10]]),
    "a.conllu": TREEBANK,
}


def fuzz(samples, quick, folder, read):
    samples = {name: s.encode() if isinstance(s, str) else s for name, s in samples.items()}
    refused = 0
    for case in cases(samples, seed=7, quick=quick):
        (path := folder / case.name).write_bytes(case.data)
        try:
            read(path, random.Random(case.number))
        except WorkbenchError as error:
            assert case.name in str(error).encode().decode(), case
            refused += 1
        except Exception as error:
            raise AssertionError(case) from error
    print(f"{case.number + 1:,} cases, {refused:,} refused")
    assert 0.1 < refused / case.number < 0.9


@pytest.mark.parametrize("samples", [CORPORA, FILES], ids=["common", "field"])
def test_corpus_readers(tmp_path, samples):
    def read(path, rng):
        kind = "counts" if path.stem == "counts" else None
        reading = Reading(kind, replace_bad_bytes=rng.random() < 0.5)
        if rng.random() < 0.15:
            field = rng.choice([None, None, "2", "1,2", "id"])
            reading = Reading(
                rng.choice(list(READERS)), field, rng.choice([None, "utf-16", "big5"])
            )
        with listed_files([path], reading, Progress()) as listing:
            files = CorpusFiles(survey(listing, reading, Progress()), reading, Progress())
            batches = [texts.strings for _, texts in files.batches()]
            "".join(reading_notes(files.read, listing.passed_over)).encode()
        check_lines(lambda: iter(batches), 1, "line", 2, Progress())

    fuzz(samples, 630, tmp_path, read)


def test_gold_reader(tmp_path):
    def read(path, rng):
        repr(read_gold(path, Progress(), rng.choice([None, None, "+"]))).encode()

    fuzz(GOLD, 270, tmp_path, read)
