"""The formats that a corpus can be read from. To add one, write its module and name it here."""

from typing import TYPE_CHECKING

from workbench.core.registry import Registry

if TYPE_CHECKING:
    from workbench.corpus.readers.base import CorpusReader  # noqa: F401 (named in quotes)

READERS = Registry["CorpusReader"](
    __name__,
    "READER",
    {
        "text": "text",
        "counts": "counts",
        "jsonl": "json_lines",
        "csv": "column",
        "conllu": "conllu",
        "docx": "word",
        "html": "web_page",
        "tei": "tei",
        "odt": "open_document",
        "epub": "epub",
        "parquet": "parquet",
        "elan": "elan",
        "flex": "flex",
        "toolbox": "toolbox",
        "textgrid": "praat",
        "cldf": "cldf",
        "subtitles": "subtitles",
        "tmx": "tmx",
        "xliff": "xliff",
        "sentences": "sentence_list",
        "translations": "translations",
    },
)
