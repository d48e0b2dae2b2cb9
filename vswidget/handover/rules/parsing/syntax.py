"""The text of a rule as a syntax tree, whose parts can be traced back to the text. Nothing in it is ever run."""

import ast
import re
import warnings
from typing import Any

from ....table import capacity
from ....table.display import shorten

_PIECES = re.compile(
    r"""(?P<text>"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')|`(?P<quoted>(?:``|[^`])+)`|(?P<word>[^\W\d]\w*(?: row\b)?)"""
    r"|(?P<sign>[<>!=]=|<>|\#.*|\s|.)"
)
_IN_PYTHON = {
    **{word.upper(): word for word in ("and", "or", "not", "in")},
    "&": " and ",
    "|": " or ",
    "~": " not ",
    "=": "==",
    "<>": "!=",
    "contains": "is",
    "lacks": "is not",
    "every row": "True",
    "no row": "False",
}
"""What `DataFrame.query`, `Rule` and people who know SQL write otherwise than Python."""


class Syntax:
    def __init__(self, text: str) -> None:
        capacity.check(len(text), capacity.MAX_NOTE, "letters in a rule", "Shorten it.")
        self._text = text
        self._names: dict[str, str] = {}
        self._origins: list[int] = []
        """For each byte of the Python, its place in the text."""
        pieces = (piece for piece in _PIECES.finditer(text.rstrip()) if not piece[0].startswith("#"))
        python = "".join(map(self._translated, pieces))
        if not python.strip():
            raise ValueError("The rule is empty. Write one such as: price <= 150 and room == 'Private'")
        try:
            with warnings.catch_warnings(action="ignore"):  # about backslashes, as if this were a program
                self.tree = ast.parse(f"({python})", mode="eval").body
        except SyntaxError as error:
            place = len(python[: max((error.offset or 0) - 2, 0)].encode())
            raise self._mistake(place, _in_plain_words(error.msg)) from None
        except (RecursionError, MemoryError, ValueError):
            raise self._mistake(0, "It is nested too deeply, or holds a character that cannot be read.") from None

    @property
    def columns(self) -> list[str]:
        """Every name in it, which may be a column's."""
        return [self.name(node) for node in ast.walk(self.tree) if isinstance(node, ast.Name)]

    def name(self, node: ast.Name) -> str:
        return self._names.get(node.id, node.id)

    def mistake(self, node: ast.expr, cause: str) -> ValueError:
        return self._mistake(max(node.col_offset - 1, 0), cause)

    def _mistake(self, offset: int, cause: str) -> ValueError:
        if offset >= len(self._origins):
            return ValueError(f"The rule cannot be read at its end. {cause}")
        place = self._origins[offset]
        return ValueError(
            f"The rule cannot be read at letter {place + 1}, “{shorten(self._text[place:], 30)}”. {cause}"
        )

    def _translated(self, piece: re.Match[str]) -> str:
        """Each name becomes a plain one, since Python would refuse some and respell others."""
        given = piece[0]
        python = " " if given.isspace() else given if piece["text"] else _IN_PYTHON.get(given, given)
        if piece["quoted"] or (piece["word"] and not given.isascii()):
            python = f"_column_{len(self._names)}"
            self._names[python] = piece["quoted"].replace("``", "`") if piece["quoted"] else given
        self._origins += [piece.start()] * len(python.encode())
        return python


def constant(node: ast.expr) -> Any:
    """The text or the number that it spells, or None."""
    match node:
        case ast.Constant(str() | int() | float() as value):
            return value
        case ast.UnaryOp(ast.USub() | ast.UAdd() as sign, ast.Constant(int() | float() as value)):
            return -value if isinstance(sign, ast.USub) else value
        case ast.BinOp(ast.Constant(int() | float() as value), ast.Pow(), ast.Constant(2)):
            return value * value
    return None


def _in_plain_words(message: str) -> str:
    if "string" in message:
        return "A quote is not closed."
    if re.search(r"'[][()]'", message):
        return "The brackets do not pair up."
    return "Join comparisons with and, or and not. Put text in quotes, and a name with spaces in `backticks`."
