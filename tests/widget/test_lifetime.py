"""Running a cell again frees the old widget's table, and nothing that is still wanted."""

import weakref

import pytest
from IPython.core.interactiveshell import InteractiveShell

import vswidget as vs


@pytest.fixture
def run(shop, tmp_path):
    """Runs a cell, and returns how many of the tables opened so far are still in memory."""
    tables = []

    def label(**options):
        labeler = vs.label(shop.copy(), ["price"], **options)
        tables.append(weakref.ref(labeler._page.job.table.frame))
        return labeler

    def run(code, cell="first"):
        shell.run_cell(code, store_history=True, cell_id=cell).raise_error()
        return sum(table() is not None for table in tables)

    shell = InteractiveShell.instance(ipython_dir=str(tmp_path), user_ns={"label": label})
    shell.display_formatter.active_types = shell.display_formatter.format_types
    yield run
    InteractiveShell.clear_instance()


@pytest.mark.parametrize("code", ["label()", "w = label()\nw", "w = label()", "display(label())"])
def test_a_cell_that_is_run_again_holds_one_table(run, code):
    assert [run(code) for _ in range(3)] == [1, 1, 1]


def test_a_widget_lives_while_a_cell_shows_it_or_a_name_refers_to_it(run):
    run("w = label()\nw")
    run("display(w)", cell="second")
    assert run("w = label()\nw") == 2
    assert run("pass", cell="second") == 1
    assert run("other = label()\nother") == 2
    run("w.session.answer(0, True); assert w.answers == 1 and w.comm is not None", cell="third")


def test_answers_that_are_only_in_memory_stay_within_reach(run):
    run("label(path=None)")
    run("_.session.answer(0, True);", cell="second")
    run("label(path=None)")
    run("assert len(Out[1].session.labels) == 1", cell="second")
