"""The frozen projects of released formats, and what a project file holds."""

import json
import sqlite3
from contextlib import closing
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from workbench.project.project import Project
from workbench.project.storage import revisions

VERSION_1 = Path(__file__).parents[1] / "robustness" / "version_1"
VERSION_2 = VERSION_1.with_name("version_2")
_VARYING = {"created", "updated", "seconds", "applied_at"}


def version_1_project(path):
    path.write_bytes(_files()[0])
    return path


def current_project(path):
    """The same project, after its migration."""
    path.write_bytes(_files()[1])
    return path


@cache
def _files():
    with TemporaryDirectory() as folder:
        path = Path(folder, "old.workbench")
        run_sql(path, (VERSION_1 / "project.sql").read_text(encoding="utf-8"))
        old = path.read_bytes()
        Project.open(path)
        return old, path.read_bytes()


def within(now, then):
    """`now`, without the keys that have been added since."""
    if isinstance(then, dict):
        return {key: within(now[key], value) for key, value in then.items()}
    if isinstance(then, list):
        return [within(*pair) for pair in zip(now, then, strict=True)]
    return now


def check_ids(cli, expected):
    text = "".join(line + "\n" for line in expected["lines"])
    for name, then in expected["tokenizers"].items():
        lines = list(map(json.loads, cli.lines("encode", name, "--json", "--template", stdin=text)))
        assert [line["ids"] for line in lines] == then["ids"], name
        assert [line["offsets"] for line in lines] == then["offsets"], name
        ids = "".join(" ".join(map(str, ids)) + "\n" for ids in then["ids"])
        assert cli.lines("decode", name, stdin=ids) == then["decoded"], name


def run_sql(path, script):
    with closing(sqlite3.connect(path)) as db:
        db.executescript(script)


def rows_of(path):
    """Every row of a sound file by table, without times, random revisions and kept figures."""
    with closing(sqlite3.connect(path)) as db:
        assert db.execute("pragma integrity_check").fetchall() == [("ok",)]
        assert db.execute("pragma foreign_key_check").fetchall() == []
        found = {"version": db.execute("pragma user_version").fetchone()[0]}
        for (table,) in db.execute("select name from sqlite_master where type='table'").fetchall():
            columns = [row[1] for row in db.execute(f"pragma table_info({table})")]
            wanted = ", ".join(column for column in columns if column not in _VARYING)
            found[table] = db.execute(f"select {wanted} from {table}").fetchall()
        found["preferences"] = [row for row in found["preferences"] if row[0] != revisions.KEY]
        found.pop("figures", None)
        return found


def rename_tokenizer(project, name, new_name):
    project.tokenizers.rename(project.tokenizers[name].id, new_name)
