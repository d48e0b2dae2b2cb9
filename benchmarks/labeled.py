"""Tasks whose answers were observed or judged, with no formula behind them. Each is one question about all columns."""

from collections.abc import Sequence
from pathlib import Path

from .plan import Plan
from .tasks import BUILTIN, Task, load_table

ROWS = 5_000
MARKS = (25, 50, 100)

# By task: the table, the truth, and the columns that would give it away.
BUNDLED = {
    "bundled-breast-cancer": ("breast_cancer", "target == 0", ["target"]),
    "bundled-diabetes": ("diabetes", "target > 200", ["target"]),
    "bundled-digit-8": ("digits", "target == 8", ["target"]),
}
FROM_FILES = {
    "other-cardiotocography": ("labeled/multi_cardiotocography", "label == 'suspect'", ["label"]),
    "other-dry-bean": ("labeled/multi_dry_bean", "label == 'sira'", ["label"]),
    "other-pendigits": ("labeled/multi_pendigits", "label == 'nine'", ["label"]),
    "other-shuttle": ("labeled/multi_shuttle", "label == 'High'", ["label"]),
    "other-steel-faults": ("labeled/multi_steel_faults", "label == 'bumps'", ["label"]),
    "other-vehicle": ("labeled/multi_vehicle", "label == 'saab'", ["label"]),
    "unseen-german": ("german", "`class` == 2", ["class"]),
    "unseen-ionosphere": ("ionosphere", "`class` == 'bad'", ["class"]),
    "unseen-dear-houses": ("housing", "median_house_value > 350000", ["median_house_value"]),
    "unseen-private-rooms": ("stays", "room_type == 'Private room'", ["room_type", "last_review"]),
    "unseen-late-flights": ("flights", "arr_delay > 30", ["arr_delay", "arr_time", "tailnum", "year"]),
}


def labeled_tasks(plan: Plan) -> list[Task]:
    """Those that come with scikit-learn, and those whose public tables are at hand."""
    tables = [table for _, table in plan.tables("labeled/binary_*")]
    specs = {Path(table).name.replace("_", "-"): (table, "label", ["label"]) for table in tables}
    tasks = [
        _task(name, folder, ROWS, *spec)
        for name, spec in (specs | FROM_FILES).items()
        for folder, _ in plan.tables(spec[0])
    ]
    return tasks + [_task(name, BUILTIN.resolve().parent, None, *spec) for name, spec in BUNDLED.items()]


def _task(name: str, folder: Path, rows: int | None, table: str, truth: str, hidden: Sequence[str]) -> Task:
    columns = tuple(column for column in load_table(folder, table, rows) if column not in hidden)
    return Task(name, folder, table, "all", MARKS, (tuple(map(str, columns)),), (truth,), rows=rows)
