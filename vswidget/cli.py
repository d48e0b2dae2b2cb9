"""The `vswidget` command."""

import argparse
import codecs
import signal
import sys
import warnings
from collections.abc import Iterator, Sequence
from importlib.metadata import version
from pathlib import Path

from threadpoolctl import threadpool_limits

from .core.predictor import Predictor
from .handover.files import write_table
from .handover.files.joining import Scored
from .handover.outcome import matching
from .handover.scoring import InputFile, for_matches
from .handover.stored.archive import read_model
from .table.display import plural
from .table.sources.delimited import with_types

FAILED, DRIFTED, INTERRUPTED = 1, 3, 128 + signal.SIGINT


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
    predictor = for_matches(predictor) if options.only_matches else predictor
    file = InputFile(source, predictor, options.separator, options.encoding)
    needs_types = file.separator and target.suffix.lower() == ".parquet"

    def scored() -> Iterator[Scored]:
        for batch, added in file.scored(predictor.score, whole=True):
            cells = with_types(batch.whole) if needs_types else batch.whole
            yield matching(cells, added) if options.only_matches else (cells, added)
        # A picture that cannot be read is known only to its encoder, which warns.
        troubles = [*file.drift.messages(), *(str(w.message) for w in caught if w.category is UserWarning)]
        for message in troubles:
            _say(f"vswidget: warning: {message}")
        if options.strict and troubles:
            raise _Drifted("The input is not like what the model learned from. Nothing was written.")

    # One BLAS thread, because the batches already share the cores.
    with threadpool_limits(1, "blas"), warnings.catch_warnings(record=True) as caught:
        write_table(scored(), target)
    return f"Scored {plural(file.drift.rows, 'row')} and wrote {target}."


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
