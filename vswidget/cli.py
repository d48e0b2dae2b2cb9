"""The `vswidget` command."""

import argparse
import codecs
import signal
import sys
from collections.abc import Iterator, Sequence
from importlib.metadata import version
from pathlib import Path

from .methods.predictor import Predictor
from .results.drift import Drift
from .results.files import write_table
from .results.files.joining import Scored
from .results.outcome import check_has_matches, matching
from .stored.archive import read_model
from .table.display import plural
from .table.sources.delimited import csv_batches, with_types
from .table.sources.parquet import ParquetSource
from .table.sources.source import progress_bar

FAILED, DRIFTED, INTERRUPTED = 1, 3, 128 + signal.SIGINT
SEPARATORS = {".csv": ",", ".tsv": "\t"}


class _Drifted(ValueError):
    pass


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    try:
        _say(_predict(read_model(options.model), options))
    except (ValueError, OSError, ImportError) as error:
        _say(f"vswidget: error: {error}")
        return DRIFTED if isinstance(error, _Drifted) else FAILED
    except KeyboardInterrupt:
        _say("vswidget: interrupted. Nothing was written.")
        return INTERRUPTED
    return 0


def _predict(predictor: Predictor, options: argparse.Namespace) -> str:
    source, target = options.input, options.output
    if target.resolve().is_relative_to(source.resolve()) or target.resolve() == options.model.resolve():
        raise ValueError(f"{target} is, or is inside, what this command reads. Write to another place.")
    if options.only_matches:
        check_has_matches(predictor)
    if separator := options.separator or SEPARATORS.get(source.suffix.lower()):
        batches, total = csv_batches(source, predictor.encoders, separator, options.encoding), None
    else:
        parquet = ParquetSource(source)
        batches, total = parquet.batches(predictor.columns), parquet.rows
    drift, rows = Drift(predictor.encoders), 0

    def scored() -> Iterator[Scored]:
        nonlocal rows
        with progress_bar(total, "Scoring") as bar:
            for whole, frame, _ in batches:
                added = predictor.score(frame)
                drift.watch(frame)
                cells = with_types(whole) if separator and target.suffix.lower() == ".parquet" else whole
                yield matching(cells, added) if options.only_matches else (cells, added)
                rows += len(frame)
                bar.update(len(frame))
        for message in drift.messages():
            _say(f"vswidget: warning: {message}")
        if options.strict and drift.messages():
            raise _Drifted("The input is not like what the model learned from. Nothing was written.")

    write_table(scored(), target)
    return f"Scored {plural(rows, 'row')} and wrote {target}."


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("vswidget", description="Use a model that was saved from a labeling session.")
    parser.add_argument("--version", action="version", version=f"vswidget {version('vswidget')}")
    predict = parser.add_subparsers(required=True, metavar="COMMAND").add_parser(
        "predict",
        help="score a Parquet or CSV table",
        description="Write the rows of IN with the model's label and probability added, a batch at a time.",
        epilog="Exit codes: 0 written; 1 failed; 2 wrong usage; 3 drift under --strict; 130 interrupted.",
    )
    add = predict.add_argument
    add("model", metavar="MODEL", type=_path, help="a file from classifier.save() or the widget's Results tab")
    add("input", metavar="IN", type=_path, help="a Parquet file or folder, or a .csv or .tsv file")
    add("output", metavar="OUT", type=_path, help="a .parquet or .csv file, replaced only once it is complete")
    add("--only-matches", action="store_true", help="leave out the rows that do not match")
    add("--strict", action="store_true", help="fail if IN is unlike the table that the model learned from")
    add("--separator", type=_separator, help="read IN as text with this character between cells, such as ';'")
    add("--encoding", type=_encoding, default="utf-8-sig", help="of a text IN, such as cp1252 (default: UTF-8)")
    return parser


def _path(text: str) -> Path:
    return Path(text).expanduser()


def _separator(text: str) -> str:
    if len(character := text.replace(r"\t", "\t")) != 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not one character")
    return character


def _encoding(name: str) -> str:
    try:
        return "utf-8-sig" if codecs.lookup(name).name == "utf-8" else name  # Excel starts UTF-8 with a mark
    except LookupError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def _say(message: str) -> None:
    print(message, file=sys.stderr)
