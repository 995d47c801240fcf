"""What was removed comes back whole."""

import pytest

from tests.support.projects import current_project, rows_of
from workbench.project.project import Project


@pytest.fixture
def project(cli):
    current_project(cli.project)
    for name in "abc":
        cli.add(f"the reader {name}\nreads books\n", name)
    project = Project.open(cli.project)
    project.corpora.mark_parallel(["b", "a", "c"])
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
    everything = [
        (items, each.id)
        for items in (project.corpora, project.tokenizers, project.gold_sets)
        for each in items
    ]
    for order in (everything, everything[::-1]):
        changes = [items.remove_for_now(row_id) for items, row_id in order]
        left = {table for table, rows in state(project).items() if rows}
        assert left <= {"_sqlite_migrations", "sqlite_sequence", "preferences"}
        for change in reversed(changes):
            change.reverse()
        assert state(project) == before


def test_what_has_changed_meanwhile_is_respected(project, cli):
    child, corrections = project.tokenizers["child"], project.gold_sets.correct(["a", "b"])
    changes = [
        project.tokenizers.remove_for_now(child.id),
        project.gold_sets.remove_for_now(corrections.id),
        project.corpora.remove_for_now(project.corpora["b"].id),
    ]
    cli.run("remove", "tokenizer", "guided")
    cli.run("rename", "tokenizer", "bpe", "child")
    cli.run("correct", "read", "s")
    project.corpora.mark_parallel(["c", "a"])
    parallel = project.contents().parallel
    for change in changes:
        change.reverse()
    back, contents = cli.json("show", "child-2"), project.contents()
    assert (back["parent"], back["guide"], contents.parallel) == (None, "gold", parallel)
    assert [each.name for each in contents.gold_sets if each.corrections] == ["corrections"]
