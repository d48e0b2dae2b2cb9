"""The `vswidget` command."""

import argparse
import signal
import sys
import warnings
from collections.abc import Iterator, Sequence
from importlib.metadata import version
from pathlib import Path

from threadpoolctl import threadpool_limits

from .handover.classifier import Classifier, load
from .handover.drift import Drift
from .handover.files import ENDINGS, write_table
from .handover.files.cells import Scored
from .handover.outcome import matching
from .handover.scoring import for_matches, scored
from .table.display import plural
from .table.sources import File, open_source

FAILED, DRIFTED, INTERRUPTED = 1, 3, 128 + signal.SIGINT


class _Drifted(ValueError):
    pass


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    try:
        _say(_predict(load(options.model, trust=options.trust), options))
    except (ValueError, OSError, ImportError) as error:
        _say(f"vswidget: error: {error}")
        return DRIFTED if isinstance(error, _Drifted) else FAILED
    except KeyboardInterrupt:
        _say("vswidget: interrupted. Nothing was written.")
        return INTERRUPTED
    return 0


def _predict(model: Classifier, options: argparse.Namespace) -> str:
    target = options.output
    if target.resolve().is_relative_to(options.input.resolve()) or target.resolve() == options.model.resolve():
        raise ValueError(f"{target} is, or is inside, what this command reads. Write to another place.")
    predictor = for_matches(model._predictor) if options.only_matches else model._predictor
    source, drift = open_source(input_file(options)), Drift(predictor)

    def rows() -> Iterator[Scored]:
        for batch, added in scored(source, predictor, model._with_consent(predictor.score), drift, whole=True):
            yield matching(batch, added) if options.only_matches else (batch.whole, added)
        # A picture that cannot be read is known only to its encoder, which warns.
        troubles = [*drift.messages(), *(str(w.message) for w in caught if w.category is UserWarning)]
        for message in troubles:
            _say(f"vswidget: warning: {message}")
        if options.strict and troubles:
            raise _Drifted("The input is not like what the model learned from. Nothing was written.")

    # One BLAS thread, because the batches already share the cores.
    with threadpool_limits(1, "blas"), warnings.catch_warnings(record=True) as caught:
        write_table(rows(), target, source)
    if model.limits:
        _say(f"The model keeps to {model.limits}, which rules out {plural(drift.outside, 'row')}.")
    return f"Scored {plural(drift.rows, 'row')} and wrote {target}."


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("vswidget", description="Use a model that was saved from a labeling session.")
    parser.add_argument("--version", action="version", version=f"vswidget {version('vswidget')}")
    predict = parser.add_subparsers(required=True, metavar="COMMAND").add_parser(
        "predict",
        help="score a table",
        description="Write the rows of IN with the model's label and probability added, a batch at a time.",
        epilog="Exit codes: 0 written; 1 failed; 2 wrong usage; 3 drift under --strict; 130 interrupted.",
    )
    add = predict.add_argument
    add("model", metavar="MODEL", type=_path, help="a file from classifier.save() or the widget's Results tab")
    add("input", metavar="IN", type=_path, help="a CSV, TSV, Excel, JSON Lines, RIS or Parquet file, or a folder")
    add("output", metavar="OUT", type=_path, help=f"a file ({', '.join(ENDINGS)}), replaced only once it is complete")
    add("--only-matches", action="store_true", help="leave out the rows that do not match")
    add("--strict", action="store_true", help="fail if IN is unlike the table that the model learned from")
    add("--trust", action="store_true", help="let a model from elsewhere fetch URLs and load its pretrained model")
    add_file_options(predict)
    return parser


def add_file_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("reading the table").add_argument
    add("--sheet", help="of a workbook that has several")
    add("--separator", type=lambda text: text.replace(r"\t", "\t"), help="between cells (default: found in the file)")
    add("--decimal", choices=(".", ","), metavar="MARK", help="'.' or ',' (default: found in the file)")
    add("--encoding", help="of a text file, such as cp1252 (default: UTF-8)")


def input_file(options: argparse.Namespace) -> File:
    return File(
        options.input,
        sheet=options.sheet,
        separator=options.separator,
        decimal=options.decimal,
        encoding=options.encoding,
    )


def _path(text: str) -> Path:
    return Path(text).expanduser()


def _say(message: str) -> None:
    print(message, file=sys.stderr)
