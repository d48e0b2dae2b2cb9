"""Exporting by a rule with no row leaving the database. It gives the table that scoring in batches would."""

from typing import Any, cast

import pandas as pd

from ..table.sources.database import DatabaseSource
from ..table.table import ADDED_PREFIX, Table
from .files.cells import listed
from .files.to_database import NewTable, free_names
from .limited import limit_condition, parts_of
from .predictor import Predictor
from .rules.conditions import columns_in, join
from .rules.writing.sql_dialect import Dialect
from .rules.writing.storage import Storage
from .rules.writing.to_sql import DIALECTS, SqlWriter


def export_by_rule(
    target: NewTable, source: DatabaseSource, ruled: Predictor, answered: pd.DataFrame, only_matches: bool
) -> bool:
    """`answered` has the added columns of the rows that people have answered, by position.

    False, with nothing written, where the database could not be relied on to give each row the same label.
    """
    if target.backend not in DIALECTS or not source.key:
        return False
    with target.reaching(source) as rows:
        if rows is None or (condition := _as_sql(ruled, source, target.backend)) is None:
            return False
        quoted = target.dialect.identifier
        said = [f"{ADDED_PREFIX}said_{name}" for name in answered]
        joined = f"{rows} AS own {_join(source, answered, said, target.dialect)}"
        if target.count(f"{joined} WHERE {said[0]} IS NOT NULL") != len(answered):
            return False  # a row is gone, or SQL spells its key in another way
        match = f"COALESCE({said[0]}, {condition}, FALSE)"
        added = [
            match,
            f"CAST(CAST({match} AS INTEGER) AS DOUBLE PRECISION)",
            f"COALESCE({said[2]}, 'rule')",
            *said[3:],
        ]
        names = free_names([*source.columns, *answered])
        columns = zip([*map(quoted, source.columns), *added], map(quoted, names), strict=True)
        query = f"SELECT {', '.join(f'{value} AS {name}' for value, name in columns)} FROM {joined}"
        types = [*source.types_in(target.backend).values(), "boolean", "float64", *["string"] * len(said[2:])]
        target.select(f"{query} WHERE {match}" if only_matches else query, dict(zip(names, types, strict=True)))
    return True


def _as_sql(ruled: Predictor, source: DatabaseSource, dialect: str) -> str | None:
    inner, limits = parts_of(ruled)
    condition = join("and", [limit_condition(limits, Table(source.sample, copy=False)), cast(Any, inner).condition])
    storage = {}
    for column in columns_in(condition):
        cells = column.field.read(source.sample)
        # SQL has to list each spelling of a category and each blank, also those that the sample lacks.
        if column.categorical or (column.quantity and column.quantity.text):
            if (every := source.distinct(column.name)) is None or not cells.dropna().isin(every).all():
                return None  # they are too many, or the database takes some for the same
            cells = every
        storage[column] = Storage.of(Table(cells.to_frame(), copy=False), column)
    try:
        return SqlWriter(storage, dialect).write(condition)
    except ValueError:  # as for dates in a form that only pandas reads
        return None


def _join(source: DatabaseSource, answered: pd.DataFrame, names: list[str], dialect: Dialect) -> str:
    """The answers as a table of literals, found by their keys: integers as they are, and any other as text."""
    keys = source.sample.index[answered.index].to_frame()
    cells = [listed(column) for _, column in answered.items()]
    tests: list[str] = []
    for (_, values), name in zip(keys.items(), source.key, strict=True):
        own = dialect.identifier(str(name))
        is_integer = values.dtype.kind in "iu"
        cells.append(listed(values if is_integer else values.map(str)))
        names = [*names, f"{ADDED_PREFIX}key_{len(tests)}"]
        tests.append(f"{own if is_integer else dialect.cast(own, 'text')} = {names[-1]}")
    # A query of no rows gives the columns their names and types, also where there are no answers.
    blank = [False, 0.0, *[""] * (answered.shape[1] - 2), *(0 if t.kind in "iu" else "" for t in keys.dtypes)]
    head = ", ".join(f"{dialect.literal(cell)} AS {name}" for cell, name in zip(blank, names, strict=True))
    lines = [", ".join("NULL" if c is None else dialect.literal(c) for c in row) for row in zip(*cells, strict=True)]
    rows = f" UNION ALL VALUES ({'), ('.join(lines)})" if lines else ""
    return f"LEFT JOIN (SELECT {head} WHERE 1 = 0{rows}) AS said ON {' AND '.join(tests)}"
