"""The sample project: a model-written text in seven languages, and two tokenizers of it.

It is shipped ready, so that it opens before any kernel is compiled. `packaging/make_sample.py`
builds it.
"""

import lzma
from pathlib import Path

from workbench.core.errors import WorkbenchError
from workbench.core.paths import creating, resource
from workbench.project.project import Project

LANGUAGES = {
    "en": "English",
    "fa": "Persian",
    "ko": "Korean",
    "ja": "Japanese",
    "zh": "Chinese",
    "de": "German",
    "tr": "Turkish",
}
PACKED_SAMPLE = resource("sample", "project.xz")


def create_sample(path: Path) -> Project:
    if path.exists():
        raise WorkbenchError(f"{path} exists already. Choose another name for the sample.")
    with creating(path) as scratch:
        scratch.write_bytes(lzma.decompress(PACKED_SAMPLE.read_bytes()))
    return Project.open(path)


def with_sample_text(path: Path) -> Project:
    """A new project with only the corpora."""
    with Project.building(path) as project:
        for code, name in LANGUAGES.items():
            project.add(resource("sample", f"{code}.txt"), name=name, language=code)
        project.corpora.mark_parallel(list(LANGUAGES.values()))
    return project
