"""What only a database does: filtering in place, and taking a table back."""

from datetime import time
from decimal import Decimal

import duckdb
import ibis
import numpy as np
import pandas as pd
import pytest
from awkward import answered

import vswidget as vs
from vswidget.handover import in_database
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
        monkeypatch.setattr(to_database, "_rows", failing(to_database._rows))
    else:
        monkeypatch.setattr(Outcome, "_added", failing(Outcome._added))
    with pytest.raises(KeyboardInterrupt):
        session.export(base.connection, table="labeled", replace=True)
    assert base.names() == {"orders", "labeled"}
    assert len(base.frame(base.connection.table("labeled"))) == ROWS


def load(base, name, table):
    """Ibis cannot insert a missing time into SQLite."""
    answered(vs.Session(table, ["price"])).export(base.connection, table=name)
    return base.connection.table(name).select(*table)


def exported_twice(base, session, monkeypatch, **options):
    """In the database, where no batch may be read, and in batches."""
    with monkeypatch.context() as patch:
        patch.setattr(Outcome, "_added", None)
        inside = session.export(base.connection, table="inside", replace=True, **options)
    with monkeypatch.context() as patch:
        patch.setattr(Outcome, "_exports_in_place", lambda *_: False)
        batched = session.export(base.connection, table="batched", replace=True, **options)
    pd.testing.assert_frame_equal(base.frame(inside), base.frame(batched))
    assert not [name for name in base.names() if "partial" in name]
    return base.frame(inside)


@pytest.mark.parametrize("key", ["id", pytest.param(["id", "Match"], marks=pytest.mark.slow)])
def test_a_rule_labels_inside_the_database_and_answers_win(base, key, monkeypatch):
    table = ORDERS.assign(day=pd.date_range("2024-01-01", periods=ROWS, freq="12h"), text="a late refund was asked")
    table.loc[::7, ["day", "text"]] = None
    table.loc[:19, "shop"] = [" " * spaces + "south" for spaces in range(1, 21)]  # most are not in the sample
    session = vs.Session(load(base, "t", table), ["price"], key=key, sample=50, where={"price": (20, None)}, who="I")
    session.use_rule("shop == 'south' and day < '2024-06-01' or price > 250 and text contains 'Refund'")
    expected = (table.shop.str.strip() == "south") & (table.day < "2024-06-01")
    expected = (expected | (table.price > 250) & table.text.notna()) & (table.price >= 20)
    assert set(exported_twice(base, session, monkeypatch, only_matches=True).id) == set(table.id[expected])

    by_rule = session.predict()
    yes, no = by_rule.index[by_rule][0], by_rule.index[~by_rule][0]
    session.answer(yes, False, note="it's 100% \\ '); DROP TABLE t; --")
    session.answer(no, True)
    out = exported_twice(base, session, monkeypatch).set_index(key)
    assert out.vswidget_match[[yes, no]].tolist() == [False, True]
    assert (out.labeled_by.value_counts().to_dict(), out.note[yes][:9]) == ({"rule": ROWS - 2, "user": 2}, "it's 100%")


def test_a_rule_that_fails_in_the_database_leaves_it_as_it_was(base, monkeypatch):
    session = taught(base)
    session.use_rule("price < 5")
    session.export(base.connection, table="labeled")
    monkeypatch.setattr(in_database, "_as_sql", lambda *_: f"abs({1 - 2**63} - CAST(price = 299 AS INTEGER)) > 0")
    with pytest.raises(Exception, match=r"(?i)overflow|out of range"):
        session.export(base.connection, table="labeled", replace=True)
    assert base.names() == {"orders", "labeled"}
    assert len(base.frame(base.connection.table("labeled"))) == ROWS


def test_a_rule_goes_by_batches_where_the_database_would_say_otherwise():
    connection = duckdb.connect()
    connection.execute("""
        CREATE TABLE t (id INT, shop VARCHAR COLLATE NOCASE);
        INSERT INTO t SELECT range, ['w', 'W'][1 + range % 2] FROM range(40)
    """)
    session = vs.Session(connection.table("t"), key="id")
    session.use_rule("shop == 'w'")
    session.answer(1, True)
    for target in (connection, duckdb.connect()):
        assert sorted(session.export(target, table="out", only_matches=True).df().id) == [0, 1, *range(2, 40, 2)]
    session.use_rule("id > 5")
    connection.execute("DELETE FROM t WHERE id = 1")
    with pytest.raises(ValueError, match="has changed"):
        session.export(connection, table="refused")


def test_cells_beside_gaps_arrive_whole(base):
    cells = {
        "long": pd.array([2**62 + 1, None]),
        "moment": pd.to_datetime(["2024-01-01 10:00:00.5", None]),
        "money": [Decimal("1.25"), None],
        "clock": [time(9, 30), None],
        "wait": pd.to_timedelta(["1.5s", None]),
        "record": [{"a": 1}, None],
    }
    answered(vs.Session(pd.DataFrame({"n": [1, 2], **cells}), ["n"])).export(base.connection, table="t")
    run = getattr(base.connection, "con", base.connection).execute
    full, empty = run(f"SELECT {', '.join(cells)} FROM t ORDER BY n").fetchall()
    texts = [str(2**62 + 1), "2024-01-01 10:00:00.500000", "1.25", "09:30:00", "0:00:01.500000", '{"a": 1}']
    assert ([str(cell).replace("'", '"') for cell in full], set(empty)) == (texts, {None})


def test_a_connection_needs_a_name_for_the_table():
    with pytest.raises(ValueError, match="table="):
        answered(vs.Session(ORDERS)).export(duckdb.connect())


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
