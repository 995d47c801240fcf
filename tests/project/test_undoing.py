"""What was removed comes back whole."""

import pytest

from tests.support.projects import current_project, rows_of
from workbench.cli.audit import mark_parallel
from workbench.project import contents as catalog
from workbench.project import gold_sets as gold
from workbench.project.project import Project
from workbench.project.storage.file import NOUNS


@pytest.fixture
def project(cli):
    current_project(cli.project)
    for name in "abc":
        cli.add(f"the reader {name}\nreads books\n", name)
    mark_parallel(project := Project.open(cli.project), ["b", "a", "c"])
    cli.run("gold", cli.write("gold.tsv", "reader\tread @@er\n"))
    cli.run("correct", "book", "s")
    size = cli.train("guided", "--merges", 9, "--guide", "gold")["size"]
    cli.run("shrink", "guided", "--size", size - 2, "--name", "child")
    return project


def state(project):
    rows = rows_of(project.path)
    return {table: sorted(rows[table], key=repr) for table in rows.keys() - {"version"}}


def test_everything_is_removed_and_comes_back_row_for_row(project):
    before = state(project)
    everything = [(table, row[0]) for table in NOUNS for row in before[table]]
    for order in (everything, everything[::-1]):
        changes = [undoing.remove(project, *each) for each in order]
        left = {table for table, rows in state(project).items() if rows}
        assert left <= {"_sqlite_migrations", "sqlite_sequence", "preferences"}
        for change in reversed(changes):
            change.reverse()
        assert state(project) == before


def test_what_has_changed_meanwhile_is_respected(project, cli):
    child, corrections = catalog.find_run(project, "child"), gold.correct_word(project, ["a", "b"])
    changes = [
        undoing.remove(project, "runs", child.id),
        undoing.remove(project, "gold_sets", corrections.id),
        undoing.remove(project, "corpora", catalog.find_corpus(project, "b").id),
    ]
    cli.run("remove", "tokenizer", "guided")
    cli.run("rename", "tokenizer", "bpe", "child")
    cli.run("correct", "read", "s")
    mark_parallel(project, ["c", "a"])
    parallel = catalog.list_contents(project).parallel
    for change in changes:
        change.reverse()
    back, contents = cli.json("show", "child-2"), catalog.list_contents(project)
    assert (back["parent"], back["guide"], contents.parallel) == (None, "gold", parallel)
    assert [each.name for each in contents.gold_sets if each.corrections] == ["corrections"]
