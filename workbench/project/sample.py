"""The sample project: one model-written text in seven languages."""

from pathlib import Path

from workbench.core.paths import resource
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
SIZE = 2500
WATCHED = ["unbelievable", "نمی\u200cخوانیم", "도서관에서", "evlerimizden"]
INSPECTED = "دوستانمان کتاب\u200cهایشان را نمی\u200cخواندند"


def create_sample(path: Path) -> Project:
    with Project.opened_or_created(path) as project:
        for code, name in LANGUAGES.items():
            project.add(resource("sample", f"{code}.txt"), name=name, language=code)
        project.corpora.mark_parallel(list(LANGUAGES.values()))
        project.set_preference("size", SIZE)
        project.set_preference("watched", WATCHED)
        project.set_preference("inspected", INSPECTED)
    return project
