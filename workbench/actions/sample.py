"""The sample project: one model-written text in seven languages."""

from pathlib import Path

from workbench.actions.adding import Reading, add_corpus
from workbench.actions.catalog import opened_or_created
from workbench.actions.parallel import mark_parallel
from workbench.base.paths import resource
from workbench.base.progress import Progress
from workbench.project.file import Project

LANGUAGES = {
    "en": "English",
    "fa": "Persian",
    "ko": "Korean",
    "ja": "Japanese",
    "zh": "Chinese",
    "de": "German",
    "tr": "Turkish",
}
SIZE = 2500
WATCHED = ["unbelievable", "نمی\u200cخوانیم", "도서관에서", "evlerimizden"]
INSPECTED = "دوستانمان کتاب\u200cهایشان را نمی\u200cخواندند"


def create_sample(path: Path, progress: Progress) -> Project:
    with opened_or_created(path) as project:
        for code, name in LANGUAGES.items():
            add_corpus(
                project, [resource("sample", f"{code}.txt")], name, Reading(), False, progress
            )
        mark_parallel(project, list(LANGUAGES.values()))
        project.set_preference("size", SIZE)
        project.set_preference("watched", WATCHED)
        project.set_preference("inspected", INSPECTED)
    return project
