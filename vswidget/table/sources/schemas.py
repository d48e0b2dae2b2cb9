"""One Arrow schema for many Parquet files, and the notes that pandas keeps in it."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from ..frames import extra

_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,8}|__HIVE_DEFAULT_PARTITION__")  # zip=00501 is not the number 501


def open_dataset(path: Path) -> Any:
    """With the columns that folders such as year=2024 stand for."""
    arrow = extra("pyarrow", "parquet")
    datasets = extra("pyarrow.dataset", "parquet")
    # Spark's INT96 timestamps reach the year 9999, which overflows in nanoseconds.
    parquet = datasets.ParquetFileFormat(coerce_int96_timestamp_unit="us")
    dataset = datasets.dataset(path, format=parquet)
    values: dict[str, list[str]] = {}
    for name, value in re.findall(r"/([^/=\n]+)=([^/\n]*)(?=/)", "\n".join(dataset.files).replace(path.as_posix(), "")):
        if unquote(name) not in dataset.schema.names:  # Polars keeps the column in the files too
            values.setdefault(unquote(name), []).append(value)
    keys = [
        (name, arrow.int32() if all(map(_NUMBER.fullmatch, own)) else arrow.string()) for name, own in values.items()
    ]
    if not keys:
        return dataset
    return datasets.dataset(path, format=parquet, partitioning=datasets.HivePartitioning(arrow.schema(keys)))


def common_schema(dataset: Any, files: Sequence[Any]) -> Any:
    """Every column of every file, in a type that holds all its values."""
    arrow = extra("pyarrow", "parquet")
    schemas = [file.physical_schema for file in files]
    try:
        schema = arrow.unify_schemas([*schemas, dataset.schema], promote_options="permissive")
    except (arrow.ArrowInvalid, arrow.ArrowTypeError) as error:
        raise ValueError(f"The Parquet files disagree about a column, or repeat its name. ({error})") from None
    if len(files) > 1:
        schema = arrow.schema([roomy(field) for field in schema], schema.metadata)
    notes = notes_for(schema, schemas)
    for name in notes["index_columns"]:
        schema = schema if name in schema.names else schema.append(arrow.field(name, arrow.int64()))
    return schema.with_metadata((schema.metadata or {}) | {b"pandas": json.dumps(notes).encode()})


def roomy(field: Any) -> Any:
    """With room for what other batches may hold: nulls, and more categories."""
    arrow = extra("pyarrow", "parquet")
    if arrow.types.is_dictionary(field.type):
        field = field.with_type(arrow.dictionary(arrow.int32(), field.type.value_type, field.type.ordered))
    return field.with_nullable(True)


def notes_for(schema: Any, parts: Sequence[Any]) -> dict[str, Any]:
    """What pandas noted in the schemas `parts` and still holds for `schema`: the index, and dtypes such as Int64."""
    columns = {}
    index: list[Any] = []
    for part in reversed(parts):
        notes = part.pandas_metadata or {}
        for column in notes.get("columns", []):
            name = column.get("field_name", column["name"])
            if name in part.names and roomy(part.field(name)).type == roomy(schema.field(name)).type:
                columns[name] = column
        index = notes.get("index_columns", index)
    named = [str(level["name"]) for level in index if isinstance(level, dict) and level["name"] is not None]
    index = [name for name in named if name not in schema.names] + [name for name in index if name in schema.names]
    for name in index:
        columns.setdefault(name, {"name": name, "field_name": name, "pandas_type": "", "numpy_type": "object"})
    listed = [{"metadata": None} | column for column in columns.values()]
    return {"index_columns": index, "column_indexes": [], "columns": listed}


def index_of(schema: Any) -> dict[str, str | None]:
    """The columns that hold pandas' index, with the name of each level."""
    levels = schema.pandas_metadata["index_columns"]
    return {name: None if re.fullmatch(r"__(index_level_\d+|null_dask_index)__", name) else name for name in levels}
