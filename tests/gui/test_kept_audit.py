"""The window shows kept figures while the kernels are still being compiled."""

from tests.gui.test_audit_view import page
from tests.support.projects import run_sql


def test_only_figures_that_are_not_kept_wait_for_the_kernels(user, cli, monkeypatch):
    state, waits = user.window.audit.state, []
    first = page(user, "Findings").list.count()
    monkeypatch.setattr(user.session.workers, "wait_for_kernels", waits.append)

    def measure_after_forgetting():
        state._reset()
        state.measure()
        progress = state.queue.current.progress
        user.settle()
        return progress

    assert measure_after_forgetting() not in waits
    assert user.window.audit.findings.list.count() == first > 0
    run_sql(cli.project, "delete from figures")
    assert measure_after_forgetting() in waits
