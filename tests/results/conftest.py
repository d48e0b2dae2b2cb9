from contextlib import closing

import numpy as np
import pytest
from databases import DuckDB, PostgreSQL, SQLite, postgres_server

import vswidget as vs

_FINISHED = []


@pytest.fixture
def finished(shop, questions, truth):
    """One trained session for all the tests that only read it."""
    if not _FINISHED:
        vs.simulate(session := vs.Session(shop, questions), truth, 35, marks=[])
        _FINISHED.append(session)
    return _FINISHED[0]


@pytest.fixture(scope="session")
def databases():
    with postgres_server() as folder:
        opened = DuckDB(), SQLite(), PostgreSQL(folder)
        with closing(opened[0].connection), closing(opened[1].connection), closing(opened[2].connection):
            yield opened


@pytest.fixture
def assert_same_rows(databases):
    """That pandas and each database select the rows that the rules themselves do."""

    def check(rules, table, pandas=True):
        rules = rules if isinstance(rules, list) else [rules]
        for database in databases:
            database.load(table)
        for rule in rules:
            rows = np.flatnonzero(rule.predict(table)).tolist()
            assert not pandas or table.query(rule.to_pandas()).index.tolist() == rows, rule.to_pandas()
            for database in databases:
                for sql in map(rule.to_sql, database.dialects):
                    assert database.select(sql) == rows, (type(database).__name__, sql)

    return check
