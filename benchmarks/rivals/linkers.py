"""dedupe and Splink on a task's tables, each with a set-up that knows only the columns' types.

They need an environment of their own, so this is a script that imports nothing of vswidget:

    python benchmarks/rivals/linkers.py dedupe LEFT.parquet TRUTH.parquet [RIGHT.parquet]

Columns go together by their order, and the truth has the row positions "left" and "right".
"""

import sys
from typing import Any

import pandas as pd

ANSWERS = 50
Pairs = set[tuple[int, int]]


def with_dedupe(tables: list[pd.DataFrame], true: Pairs) -> Pairs:
    """It chooses its own pairs to ask, and links one to one."""
    import dedupe

    variables = []
    for name, cells in pd.concat(tables).items():
        kind = dedupe.variables.Text if cells.str.count(" ").mean() > 11 else dedupe.variables.String
        variables.append(kind(name, has_missing=bool(cells.isna().any())))
    records = [
        {
            f"{side}-{row}": cells | {"row": (side, row)}
            for row, cells in enumerate(it.astype(object).where(it.notna(), None).to_dict("records"))
        }
        for side, it in enumerate(tables)
    ]
    model: Any = (dedupe.RecordLink if tables[1:] else dedupe.Dedupe)(variables, num_cores=0)
    model.prepare_training(*records)
    for _ in range(ANSWERS):
        pair = model.uncertain_pairs()[0]
        is_match = _ordered(*(record["row"] for record in pair)) in true
        model.mark_pairs({"match": [pair] * is_match, "distinct": [pair] * (not is_match)})
    model.train()
    groups = model.join(*records, 0.5) if tables[1:] else model.partition(*records, 0.5)
    rows = [[tuple(map(int, row.split("-"))) for row in group] for group, _ in groups]
    return {_ordered(a, b) for group in rows for a in group for b in group if a < b}


def with_splink(tables: list[pd.DataFrame], true: Pairs) -> Pairs:
    """It takes no answers, but is told how many matches there are. It blocks on each column's first letters."""
    import splink
    import splink.comparison_library as library

    names, database = list(tables[0]), splink.DuckDBAPI()
    comparisons = [library.JaroWinklerAtThresholds(name, [0.95, 0.88, 0.8, 0.7]) for name in names]
    starts = sorted(names, key=lambda name: -tables[0][name].str[:8].nunique())[:3]
    rules = [f'substr(l."{name}", 1, 8) = substr(r."{name}", 1, 8)' for name in starts]
    settings = splink.SettingsCreator(
        link_type="link_only" if tables[1:] else "dedupe_only",
        comparisons=comparisons,
        blocking_rules_to_generate_predictions=rules,
        probability_two_random_records_match=len(true) / (len(tables[0]) * len(tables[-1]) / (3 - len(tables))),
    )
    frames = [it.assign(unique_id=[f"{side}-{row}" for row in range(len(it))]) for side, it in enumerate(tables)]
    linker = splink.Linker([database.register(frame) for frame in frames], settings)
    linker.training.estimate_u_using_random_sampling(max_pairs=500_000)
    for rule in rules[:2]:
        linker.training.estimate_parameters_using_expectation_maximisation(rule)
    found = linker.inference.predict(threshold_match_probability=0.5).as_pandas_dataframe()
    ends = (found[f"unique_id_{side}"].map(lambda id: tuple(map(int, id.split("-")))) for side in "lr")
    return set(map(_ordered, *ends))


def _ordered(first: Any, second: Any) -> tuple[int, int]:
    (_, left), (_, right) = sorted([first, second])
    return int(left), int(right)


def main(rival: str, left: str, truth: str, *right: str) -> None:
    tables = [pd.read_parquet(path).convert_dtypes().astype("string") for path in (left, *right)]
    tables = [
        it.set_axis(tables[0].columns, axis=1).apply(lambda cells: cells.str.lower().str.strip().replace("", None))
        for it in tables
    ]
    listed = pd.read_parquet(truth)
    true = {_ordered((0, a), (len(right), b)) for a, b in zip(listed["left"], listed["right"], strict=True)}
    found = {"dedupe": with_dedupe, "splink": with_splink}[rival](tables, true)
    print(f"F = {200 * len(found & true) / (len(found) + len(true)):.1f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
