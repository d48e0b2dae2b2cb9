"""The `vswidget` command."""

import argparse
import signal
import sys
import warnings
from collections.abc import Iterator, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any, get_args

from threadpoolctl import threadpool_limits

from .handover.classifier import load
from .handover.drift import Drift
from .handover.files import ENDINGS, write_table
from .handover.files.cells import Scored
from .handover.layouts import Layout, checked_layout, laid_out
from .handover.outcome import matching
from .handover.scoring import for_matches, scored
from .hosts.server import LOOPBACK, serve
from .session import Session
from .table.display import plural
from .table.notices import ColumnNotice, JournalNotice
from .table.sources import File, open_source
from .tasks.pairs.candidates.source import pairs
from .tasks.pairs.predictor import Linker

FAILED, DRIFTED, INTERRUPTED = 1, 3, 128 + signal.SIGINT
SESSION_OPTIONS = [
    "path",
    "name",
    "job",
    "show",
    "key",
    "classes",
    "tags",
    "goal",
    "recall",
    "about",
    "embed",
    "sample",
    "who",
    "guidelines",
    "overlap",
]


class _Drifted(ValueError):
    pass


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    try:
        options.run(options)
    except (ValueError, TypeError, KeyError, OSError, ImportError) as error:
        _say(f"vswidget: error: {error}")
        return DRIFTED if isinstance(error, _Drifted) else FAILED
    except KeyboardInterrupt:
        _say("vswidget: interrupted. Nothing was written.")
        return INTERRUPTED
    return 0


def _label(options: argparse.Namespace) -> None:
    given = {name: value for name in SESSION_OPTIONS if (value := getattr(options, name)) is not None}
    if options.pairs is not None:
        given.pop("key", None)  # it goes with the tables
    with warnings.catch_warnings():  # the page shows these itself
        warnings.simplefilter("ignore", JournalNotice)
        warnings.simplefilter("ignore", ColumnNotice)
        session = Session(_input(options), options.columns, **given)
    _say(f"Every answer is saved to {session.path}. Ctrl-C stops the server, and the same command resumes.")
    place = {"host": options.host, "port": options.port, "url": options.url}
    serve(session, options.people, browser=options.browser, **place).wait()


def _predict(options: argparse.Namespace) -> None:
    model = load(options.model, trust=options.trust)
    target = options.output
    if target.resolve().is_relative_to(options.input.resolve()) or target.resolve() == options.model.resolve():
        raise ValueError(f"{target} is, or is inside, what this command reads. Write to another place.")
    if isinstance(model, Linker):
        model.export(_input(options), target, only_matches=options.only_matches)
        _say(f"Wrote {target}.")
        return
    predictor = for_matches(model._predictor) if options.only_matches else model._predictor
    source = open_source(_input(options))
    drift = Drift(predictor)
    layout = checked_layout(options.layout, predictor)

    def rows() -> Iterator[Scored]:
        for batch, added in scored(source, predictor, model._with_consent(predictor.score), drift, whole=True):
            yield matching(batch, added) if options.only_matches else (batch.whole, laid_out(added, layout))
        # A picture that cannot be read is known only to its encoder, which warns.
        troubles = [*drift.messages(), *(str(w.message) for w in caught if w.category is UserWarning)]
        for message in troubles:
            _say(f"vswidget: warning: {message}")
        if options.strict and troubles:
            raise _Drifted("The input is not like what the model learned from. Nothing was written.")

    # One BLAS thread, because the batches already share the cores.
    with threadpool_limits(1, "blas"), warnings.catch_warnings(record=True, action="default") as caught:
        write_table(rows(), target, source)
    if model.limits:
        _say(f"The model keeps to {model.limits}, which rules out {plural(drift.outside, 'row')}.")
    _say(f"Scored {plural(drift.rows, 'row')} and wrote {target}.")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("vswidget", description="Label a whole table from a few dozen answers.")
    parser.add_argument("--version", action="version", version=f"vswidget {version('vswidget')}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    _add_label(commands)
    _add_predict(commands)
    return parser


def _add_label(commands: Any) -> None:
    label = commands.add_parser(
        "label",
        help="label a table in a browser",
        description="Open FILE in a browser, with no notebook. Run it again to resume. A LIST has commas between.",
    )
    label.set_defaults(run=_label)
    add = label.add_argument
    add("input", metavar="FILE", type=_path, help="a CSV, TSV, Excel, JSON Lines, RIS or Parquet file, or a folder")
    add("--path", default="auto", metavar="JOURNAL", help="where answers are saved (default: in vswidget-labels/)")
    add("--name", help="gives the table a further journal")
    add("--job", help="the id of the journal's job to continue")
    add("--columns", type=_list, metavar="LIST", help="to learn from (default: all)")
    add("--show", type=_list, metavar="LIST", help="columns to display but not learn from")
    add("--key", type=_list, metavar="LIST", help="columns that identify a row")
    add("--classes", type=_list, metavar="LIST", help="sort the rows into these; '' to name them as they turn up")
    add("--tags", type=_list, metavar="LIST", help="give each row any number of these; '' to name them later")
    add("--goal", choices=("learn", "find"), help="'find' asks for every match")
    add("--recall", type=float, help="with --goal find, the share of the matches to find (default: 0.95)")
    add("--about", help="a few words that describe a match")
    add("--embed", nargs="?", const=True, metavar="MODEL", help="read text and pictures with a pretrained model")
    add("--sample", type=int, help="the rows to read of a large file")
    add = label.add_argument_group("colleagues").add_argument
    add("--who", help="your own name")
    add("--people", type=_list, default=[], metavar="LIST", help="print a link for each of these guests")
    add("--guidelines", help="shown to everyone beside the card")
    add("--overlap", type=_overlap, help="the share of rows that a second person sees, or 'everyone' (default: 0.1)")
    add = label.add_argument_group("the server").add_argument
    add("--host", default=LOOPBACK, help="the address to listen on (default: only this machine)")
    add("--port", type=int, help="(default: the same as last time, or a free one)")
    add("--url", help="the address that people use, if a proxy stands before the server")
    add("--no-browser", dest="browser", action="store_false", help="only print the link")
    _add_file_options(label)


def _add_predict(commands: Any) -> None:
    predict = commands.add_parser(
        "predict",
        help="score a table",
        description="Write the rows of IN with the model's label and probability added, a batch at a time.",
        epilog="Exit codes: 0 written; 1 failed; 2 wrong usage; 3 drift under --strict; 130 interrupted.",
    )
    predict.set_defaults(run=_predict)
    add = predict.add_argument
    add("model", metavar="MODEL", type=_path, help="a file from classifier.save() or the widget's Results tab")
    add("input", metavar="IN", type=_path, help="a CSV, TSV, Excel, JSON Lines, RIS or Parquet file, or a folder")
    add("output", metavar="OUT", type=_path, help=f"a file ({', '.join(ENDINGS)}), replaced only once it is complete")
    add("--only-matches", action="store_true", help="leave out the rows that do not match")
    add("--layout", choices=get_args(Layout), help="tags in a column each (default), or in one as a list or as text")
    add("--strict", action="store_true", help="fail if IN is unlike the table that the model learned from")
    add("--trust", action="store_true", help="let a model from elsewhere fetch URLs and load its pretrained model")
    _add_file_options(predict)


def _add_file_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("reading the table").add_argument
    add(
        "--pairs",
        nargs="?",
        const=True,
        type=_path,
        metavar="RIGHT",
        help="link it to this table, or find its duplicates",
    )
    add("--sheet", help="of a workbook that has several")
    add("--separator", type=lambda text: text.replace(r"\t", "\t"), help="between cells (default: found in the file)")
    add("--decimal", choices=(".", ","), metavar="MARK", help="'.' or ',' (default: found in the file)")
    add("--encoding", help="of a text file, such as cp1252 (default: UTF-8)")


def _input(options: argparse.Namespace) -> Any:
    if options.pairs is None:
        return _file(options.input, options)
    return pairs(
        _file(options.input, options),
        None if options.pairs is True else _file(options.pairs, options),
        key=getattr(options, "key", None),
    )


def _file(path: Path, options: argparse.Namespace) -> File:
    return File(
        path,
        sheet=options.sheet,
        separator=options.separator,
        decimal=options.decimal,
        encoding=options.encoding,
    )


def _list(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]


def _overlap(text: str) -> float | str:
    return text if text == "everyone" else float(text)


def _path(text: str) -> Path:
    return Path(text).expanduser()


def _say(message: str) -> None:
    print(message, file=sys.stderr)
