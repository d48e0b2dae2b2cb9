"""The call that made a widget, as its user wrote it."""

import ast
import inspect
import linecache
from collections.abc import Mapping
from dataclasses import dataclass, field
from types import FrameType


@dataclass(frozen=True)
class CallSource:
    """Each part is source text. The defaults stand in where there is no source, as under `exec`."""

    function: str = "vs.label"
    table: str = "table"
    keywords: Mapping[str, str] = field(default_factory=dict)
    variable: str | None = None
    """The name that the widget was assigned to."""

    @classmethod
    def made_in(cls, frame: FrameType) -> "CallSource":
        """The call that a frame is in the middle of."""
        span = inspect.getframeinfo(frame, context=0).positions
        try:
            nodes = list(ast.walk(ast.parse("".join(linecache.getlines(frame.f_code.co_filename)))))
        except SyntaxError:  # the file has changed since it was run
            return cls()
        end = span and (span.end_lineno, span.end_col_offset)
        calls = (node for node in nodes if isinstance(node, ast.Call))
        if not (call := next((node for node in calls if (node.end_lineno, node.end_col_offset) == end), None)):
            return cls()
        keywords = {keyword.arg: ast.unparse(keyword.value) for keyword in call.keywords if keyword.arg}
        first = [ast.unparse(argument) for argument in call.args[:1] if not isinstance(argument, ast.Starred)]
        names = (ast.unparse(node.targets[0]) for node in nodes if isinstance(node, ast.Assign) and node.value is call)
        return cls(ast.unparse(call.func), (*first, keywords.get("table", cls.table))[0], keywords, next(names, None))
