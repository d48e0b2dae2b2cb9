import warnings

import numpy as np
import pandas as pd
import pytest

import vswidget as vs


def month(seed, rows=2000):
    rng = np.random.default_rng(seed)
    columns = {
        "price": rng.lognormal(4, 0.8, rows).round(2),
        "change": rng.standard_t(3, rows),
        "room": rng.choice(["Entire home", "Private room", "Shared room"], rows),
        "rating": np.where(rng.random(rows) < 0.1, np.nan, rng.uniform(1, 5, rows)),
        "listed": pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.uniform(0, 365, rows) + 30 * seed, "D"),
        "city": rng.choice(["Lyon", "Oslo"], rows),
    }
    return pd.DataFrame(columns)


@pytest.fixture(scope="module")
def classifier():
    table = month(0)
    session = vs.Session(table, list(table)[:-1], where={"city": ["Lyon"]})
    session.import_labels(table.eval("price < 60 and room != 'Shared room'")[:40])
    return session.classifier()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"price": lambda t: t.price * 100}, "'price' is far larger .* Check its unit"),
        ({"price": lambda t: t.price / 1000}, "'price' is far smaller"),
        ({"price": lambda t: -t.price}, "'price' is (far smaller|outside)"),
        ({"change": lambda t: t.change * 100}, "'change' is outside"),
        ({"room": lambda t: t.room.replace("Shared room", "Dorm")}, "never saw .* 'Dorm'"),
        ({"price": None}, "'price' is empty"),
        ({"rating": np.nan}, "'rating' is empty in every row"),
        ({"rating": lambda t: t.rating.mask(t.index % 10 > 0)}, "'rating' is empty in"),
        ({"listed": pd.Timestamp(0)}, "'listed' is outside"),
        ({"city": None}, "'city' is empty"),
    ],
)
def test_a_changed_column_is_named_once(classifier, change, message):
    with pytest.warns(vs.DriftWarning, match=message) as caught:
        classifier.predict(month(1).assign(**change))
    assert [warning.filename for warning in caught] == [__file__]


def test_more_of_the_same_is_quiet(classifier):
    """Also in small pieces, in a sorted file, and when the rows outside the limits are quite different."""
    table = month(1)
    table.sort_values("price").to_parquet("sorted.parquet", row_group_size=100)
    tables = [month(seed, rows) for seed in range(1, 6) for rows in (0, 1, 30, 1000)]
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        for same in [*tables, "sorted.parquet", table.assign(price=table.price.mask(table.city == "Oslo", 1e6))]:
            classifier.predict(same)


def test_no_row_inside_the_limits_is_worth_a_warning(classifier):
    with pytest.warns(vs.DriftWarning, match="None of the 2,000 rows is inside the limit on 'city'"):
        classifier.predict(month(1).assign(city="Bern"))
