"""The sections of a report that are the results of other commands."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from workbench.analysis.audit.scope import AuditScope
from workbench.analysis.compare.tokenizers import compare_tokenizers
from workbench.analysis.fairness.study import why_no_fairness
from workbench.analysis.sizes.study import SizeRequest
from workbench.core.errors import Cancelled, WorkbenchError
from workbench.core.progress import Progress
from workbench.core.result import Result
from workbench.core.table import Table, name_column, number_column
from workbench.editing.listing import ChangeListing
from workbench.editing.results import Changes
from workbench.project.balancing import measure_fairness
from workbench.project.project import Project


class Study(NamedTuple):
    heading: str
    result: Result | str  # or why there is none


def _comparisons(project: Project, scope: AuditScope, progress: Progress) -> Iterator[Study]:
    first, *others = ((each.name, scope.load(each)) for each in scope.tokenizers)
    for other in others:
        for corpus in scope.corpora:
            held_out = scope.held_only(corpus)
            result = compare_tokenizers(first, other, corpus, held_out, scope.at_hand, progress)
            yield Study(f"{other[0]} against {first[0]}, on {corpus.name}", result)


def _sizes(project: Project, scope: AuditScope, progress: Progress) -> Iterator[Study]:
    request = SizeRequest(tuple(scope.corpora))
    for each in scope.tokenizers:
        try:
            study = project.study_sizes(scope.load(each), request)
        except WorkbenchError as error:  # not every tokenizer has other sizes
            yield Study(each.name, str(error))
            continue
        if study.stopped:
            raise Cancelled
        yield Study(each.name, study)


def _balances(project: Project, scope: AuditScope, progress: Progress) -> Iterator[Study]:
    for each in scope.tokenizers:
        if each.balanced and not why_no_fairness(each):
            heading = f"What the balance does for {each.name}"
            try:
                yield Study(
                    heading, measure_fairness(project.contents(), scope.load(each), progress)
                )
            except WorkbenchError as error:  # its training text may have been removed
                yield Study(heading, str(error))


class _Repair(Changes):
    """With the effects that were measured when the last edit was saved."""

    def tables(self) -> list[Table]:
        figures = self.listing.run.origin.edits[-1].figures
        columns = [
            name_column("Text", [each.text for each in figures]),
            name_column("Measure", [each.measure for each in figures]),
            number_column("Before", "", (round(each.before, 1) for each in figures), "{:,.12g}"),
            number_column("After", "", (round(each.after, 1) for each in figures), "{:,.12g}"),
            name_column("Remark", ["seen in training" if each.seen else "" for each in figures]),
        ]
        return [
            Table(len(figures), columns, title="As measured when it was saved"),
            *super().tables(),
        ]


def _repairs(project: Project, scope: AuditScope, progress: Progress) -> Iterator[Study]:
    for each in scope.tokenizers:
        if each.origin.edits:
            yield Study(each.name, _Repair(ChangeListing.of(scope.load(each))))


STUDIES: dict[str, Callable[[Project, AuditScope, Progress], Iterator[Study]]] = {
    "comparisons": _comparisons,
    "sizes": _sizes,
    "fairness": _balances,
    "repairs": _repairs,
}
