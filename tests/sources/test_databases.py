"""What only a database does: filtering in place, and taking a table back."""

import duckdb
import ibis
import numpy as np
import pandas as pd
import pytest

import vswidget as vs
from vswidget.handover.files import to_database
from vswidget.handover.outcome import Outcome
from vswidget.table.sources import database, open_source

pytestmark = pytest.mark.filterwarnings("ignore::vswidget.ColumnNotice")
ROWS = 600
ORDERS = pd.DataFrame(
    {
        "id": [f"o'{number}" for number in range(ROWS)],
        "price": np.arange(ROWS) * 37 % ROWS / 2,
        "shop": [" north", "south", "west"] * (ROWS // 3),
        "Match": 1,
    }
)


class Database:
    def __init__(self, connection):
        self.connection, self.is_ibis = connection, hasattr(connection, "list_tables")

    def names(self):
        if self.is_ibis and self.connection.name != "duckdb":
            return {name for name in self.connection.list_tables() if "memtable" not in name}
        tables = getattr(self.connection, "con", self.connection).execute("SHOW TABLES").fetchall()
        return {name for (name,) in tables if "memtable" not in name}

    def frame(self, query):
        return (query.execute() if self.is_ibis else query.df()).sort_values("price", ignore_index=True)


@pytest.fixture(params=["duckdb", "ibis duckdb", "sqlite", "postgres"])
def base(request, monkeypatch):
    monkeypatch.setattr(database, "ROWS", 128)
    monkeypatch.setattr(to_database, "ROWS", 256)
    if request.param == "duckdb":
        connection = duckdb.connect()
        connection.from_df(ORDERS).create("orders")
        return Database(connection)
    if request.param == "postgres":
        backend = request.getfixturevalue("postgres")
        backend.raw_sql("DROP SCHEMA public CASCADE; CREATE SCHEMA public")
    else:
        backend = ibis.sqlite.connect("orders.sqlite") if request.param == "sqlite" else ibis.duckdb.connect()
    backend.create_table("orders", schema=ibis.memtable(ORDERS).schema())
    backend.insert("orders", ORDERS)
    return Database(backend)


def taught(base):
    session = vs.Session(base.connection.table("orders"), ["price"], key="id", sample=100)
    vs.simulate(session, "price < 100", 8, marks=[])
    return session


def test_the_sample_is_spent_inside_the_limits(base):
    source, where = open_source(base.connection.table("orders")), {"price": (None, 99.5), "shop": ["north"]}
    frame = source.table(None, [], 100, key="id", where=where).frame
    assert sorted(frame.index) == sorted(ORDERS.query("price <= 99.5 and shop == ' north'").id)
    assert not source.is_sampled


def test_a_table_is_written_and_never_replaced_unasked(base):
    session, name = taught(base), 'odd "name"'
    written = base.frame(session.export(base.connection, table=name))
    pd.testing.assert_frame_equal(
        written[list(ORDERS)], ORDERS.sort_values("price", ignore_index=True), check_dtype=False
    )
    assert written.vswidget_match.tolist() == session.predict(written).tolist()
    assert set(written.id[written.labeled_by != "model"]) == set(session.labels.index)
    for taken in (name, "ORDERS"):
        with pytest.raises(ValueError, match="replace=True"):
            session.export(base.connection, table=taken)
    fewer = base.frame(session.export(base.connection, table=name, replace=True, only_matches=True))
    assert len(fewer) == written.vswidget_match.sum()
    assert base.names() == {"orders", name}


def test_a_failure_leaves_the_database_as_it_was(base, monkeypatch):
    session = taught(base)
    session.export(base.connection, table="labeled")
    calls = []

    def failing(call):
        def fails_the_second_time(*arguments, **options):
            if calls:
                raise KeyboardInterrupt
            calls.append(None)
            return call(*arguments, **options)

        return fails_the_second_time

    if base.is_ibis and base.connection.name != "duckdb":
        monkeypatch.setattr(base.connection, "insert", failing(base.connection.insert))
    else:
        monkeypatch.setattr(Outcome, "_added", failing(Outcome._added))
    with pytest.raises(KeyboardInterrupt):
        session.export(base.connection, table="labeled", replace=True)
    assert base.names() == {"orders", "labeled"}
    assert len(base.frame(base.connection.table("labeled"))) == ROWS


def test_a_rule_runs_inside_the_database():
    connection = duckdb.connect()
    connection.from_df(ORDERS).create("orders")
    rule = taught(Database(connection)).rule()
    inside = connection.table("orders").filter(rule.to_sql("duckdb")).df()
    assert set(inside.id) == set(ORDERS.id[rule.predict(ORDERS)])


def test_a_connection_needs_a_name_for_the_table():
    with pytest.raises(ValueError, match="table="):
        vs.Session(ORDERS).export(duckdb.connect())


def test_duckdbs_own_types_come_back_in_another_schema():
    connection = duckdb.connect()
    connection.execute("""
        CREATE SCHEMA other;
        CREATE TABLE t AS SELECT uuid() AS id, range::HUGEINT AS huge, (range / 7)::DECIMAL(10, 2) AS money,
            now() AS zoned, INTERVAL (range) HOUR AS wait, ['a', 'b'] AS words, {'a': 1} AS record,
            'x'::ENUM('x', 'y') AS choice, 'ab'::BLOB AS bytes, MAP {'a': 1} AS pairs, TIME '10:00' AS clock
        FROM range(50)
    """)
    session = vs.Session(connection.table("t"), key="id", sample=20)
    session.answer(session.ask(), True)
    assert (session.kinds["wait"], session.kinds["money"]) == ("duration", "number")
    written = session.export(connection, table="other.t")
    assert written.types[:11] == connection.table("t").types
    assert not connection.execute(
        "FROM t EXCEPT SELECT * EXCLUDE (match, probability, labeled_by) FROM other.t"
    ).fetchall()


def test_postgresqls_own_types_come_back_in_another_schema(postgres):
    postgres.raw_sql("""
        DROP SCHEMA IF EXISTS other CASCADE; CREATE SCHEMA other; DROP TABLE IF EXISTS t;
        CREATE TABLE t AS SELECT gen_random_uuid() AS id, (n / 7.0)::NUMERIC(10, 2) AS money,
            now() AS zoned, n * INTERVAL '1 hour' AS wait, ARRAY['a', 'b'] AS words, '{"a": 1}'::JSONB AS record,
            'ab'::BYTEA AS bytes, TIME '10:00' AS clock, n::SMALLINT AS small, n / 3.0 AS free
        FROM generate_series(1, 50) AS n
    """)
    session = vs.Session(postgres.table("t"), key="id", sample=20)
    session.answer(session.ask(), True)
    assert (session.kinds["wait"], session.kinds["money"]) == ("duration", "number")
    columns = ", ".join(postgres.table("t").columns)
    session.export(postgres, table="other.t")
    assert not postgres.raw_sql(f"TABLE t EXCEPT SELECT {columns} FROM other.t").fetchall()


def test_the_sample_follows_the_limits_and_keeps_the_answers():
    connection = duckdb.connect()
    connection.from_df(ORDERS).create("orders")
    session = vs.Session(connection.table("orders"), ["price"], key="id", sample=50, where={"price": (None, 9.5)})
    assert set(session.predict().index) == set(ORDERS.id[ORDERS.price <= 9.5])
    session.answer("o'0", True)
    session.configure(where={"price": (290, None)})
    assert set(session.predict().index) == {"o'0", *ORDERS.id[ORDERS.price >= 290]}
    with pytest.raises(ValueError, match="inside the limits"):
        session.configure(where={"price": (900, None)})
    session.answer(last := ORDERS.id[ORDERS.price.idxmax()], False)
    assert session.labels.label.to_dict() == {"o'0": True, last: False}
