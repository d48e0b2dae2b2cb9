"""Numbers, dates and durations that arrive as text."""

import re
import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from pandas.tseries.api import guess_datetime_format

BLANKS = frozenset({"", "-", "--", "–", "—", "?", ".", "na", "n/a", "#n/a", "nan", "nat", "null", "none", "<na>"})
BLANKS |= {"#div/0!", "#name?", "#null!", "#num!", "#ref!", "#value!"}  # a spreadsheet's other errors
MOSTLY = 0.6
PROBE = 500
FEW = 12
"""Up to this many distinct texts that fit no format are categories, not a mistake."""
MANY = 100
"""Past this many, texts that only look like dates or amounts are a mistake too."""

_UNITS = r"[$€£¥₹%]"
_SPACES = "[ '’\u00a0\u2009\u202f]"
_NUMBER = {
    ".": rf"[+-]?(?:(?:[1-9]\d{{0,2}}(?:(?:,|{_SPACES})\d{{3}})+|\d+)(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?|[+-]?[iI]nf",
    ",": rf"[+-]?(?:(?:[1-9]\d{{0,2}}(?:(?:\.|{_SPACES})\d{{3}})+|\d+)(?:,\d+)?|,\d+)(?:[eE][+-]?\d+)?",
}
_PLAIN = r"[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?"
_NUMBER_LIKE = rf"[(<>~+-]? ?\d(?:[\d.,]|{_SPACES})*\)?-?"
_QUANTITY = r"[+-]?\d[\d.,]* ?([^\W\d]{1,4})|([A-Z]{3}) \d[\d.,]*"
_DATE_LIKE = (
    r"(?:\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}|\d{1,2}[- ][A-Za-z]{3,9}[- ,]+\d{2,4}|[A-Za-z]{3,9}\.? \d{1,2},? \d{4})"
    r"(?:[ T,].*)?"
)
_CLOCK = r"\d+:[0-5]\d"
_DURATION = rf"(?:-?\d+ days?,? \+?)?{_CLOCK}:[0-5]\d(?:\.\d+)?|-?\d+ days?"
_KEEP = "or keep it as categories with .astype('category')"
_SIGNED_NUMBER = r"[+-](?:\d+[.,]?\d*|\.\d+)(?:[eE][+-]?\d+)?"
_FORMULA = re.compile(rf'^(?=[\t\r])|(?:^|(?<=[;\t\r\n]))(?=[ "]*[=+\-@])(?!{_SIGNED_NUMBER}(?:$|[;\t\r\n]))')
"""Where a formula could start. A spreadsheet that splits on semicolons or tabs ignores the quotes around a cell."""
_GUARD = re.compile(r"""^'(?=[\t\r])|(?:^|(?<=[;\t\r\n]))'(?=[ "]*[=+\-@])""")


@dataclass(frozen=True)
class TextFormat:
    """How to read a column of text: its kind and, as `pattern`, a decimal mark or a date format."""

    kind: Literal["number", "date", "duration"]
    pattern: str = ""
    plain: bool = False
    """A cast reads it, in pandas or in SQL."""

    def parse(self, texts: pd.Series) -> pd.Series:
        """Text that does not fit becomes missing."""
        if self.kind == "date":
            return pd.to_datetime(texts, format=self.pattern, errors="coerce", utc=True).dt.tz_localize(None)
        if self.kind == "duration":
            return pd.to_timedelta(with_seconds(texts), errors="coerce")
        texts = _bare(texts)
        digits = texts.str.replace(f"{_SPACES}|{',' if self.pattern == '.' else '[.]'}", "", regex=True)
        digits = digits.str.replace(",", ".").where(texts.str.fullmatch(_NUMBER[self.pattern]))
        return digits.astype(float)


def is_blank(texts: pd.Series) -> pd.Series:
    return texts.str.lower().isin(BLANKS)


def guarded(text: str) -> str:
    """With an apostrophe wherever a spreadsheet would start a formula."""
    return _FORMULA.sub("'", text)


def unguarded(text: str) -> str:
    return _GUARD.sub("", text) if "'" in text else text


def with_seconds(texts: pd.Series) -> pd.Series:
    """Hours and minutes in the form that pandas reads."""
    return texts.mask(texts.str.fullmatch(_CLOCK), texts + ":00")


def detect(name: str, texts: pd.Series) -> TextFormat | None:
    """The one format that fits these distinct, stripped texts; None if they are words. Raises if it is unclear."""
    texts = texts[~is_blank(texts)]
    if texts.empty:
        return None
    probe = texts.iloc[:: max(1, len(texts) // PROBE)]
    if probe.str.fullmatch(_DATE_LIKE).mean() >= MOSTLY:
        return _date_format(name, texts)
    if probe.str.fullmatch(rf"{_DURATION}|{_CLOCK}(?::\d\d)?(?: ?[AaPp][Mm])?").mean() >= MOSTLY:
        return _duration_format(name, texts)
    bare = _bare(probe)
    if (bare.str.fullmatch(_NUMBER_LIKE) | bare.str.fullmatch(_NUMBER["."])).mean() >= MOSTLY:
        return _number_format(name, texts)
    units = probe.str.extract(f"^(?:{_QUANTITY})$").fillna("").sum(axis=1)
    if len(texts) > MANY and (units != "").mean() > 0.9 and units.nunique() <= 4:
        raise ValueError(
            f"Column {name!r} holds numbers with a unit, such as {probe[units != ''].iloc[0]!r}. "
            f"Remove the unit and convert it with pd.to_numeric, {_KEEP}."
        )
    return None


def read_numbers(name: str, texts: pd.Series, decimal: str | None) -> pd.Series | None:
    """A column of a text file, if it is all numbers. `decimal` is the file's mark, for cells that could have either."""
    codes, values = pd.factorize(texts)
    distinct = pd.Series(values, dtype="string").str.strip()
    blank = is_blank(distinct).to_numpy(bool)
    written = distinct[~blank]
    if written.str.fullmatch(r"[+-]?[0-9]+").all():
        try:
            numbers = pd.Series(written.to_numpy(object).astype(np.int64), written.index, dtype="Int64")
        except (OverflowError, ValueError):
            return None
    elif (mark := _mark_of(name, written, decimal)) is None:
        return None
    elif mark == "." and written.str.fullmatch(_PLAIN).all():
        numbers = pd.Series(written.to_numpy(object).astype(float), written.index)
    else:
        numbers = TextFormat("number", mark).parse(written.astype(object))
        is_whole = ((numbers.abs() < 2**53) & (numbers % 1 == 0)).all()
        if is_whole and not written.str.contains(mark, regex=False).any():
            numbers = numbers.astype("Int64")
    numbers = numbers.reindex(range(len(distinct) + 1)).take(codes).set_axis(texts.index)
    if numbers.dtype == "Int64" and not numbers.hasnans:
        return numbers.astype(np.int64)
    return numbers if numbers.abs().gt(2**53).any() else numbers.astype(float)


def agreed_mark(columns: Iterable[pd.Series]) -> str | None:
    """The decimal mark of a file, if those of its columns of text that are clearly numbers agree on one."""
    stripped = (texts.dropna().str.strip() for texts in columns)
    clear = {decimal_marks(texts[~is_blank(texts)]) for texts in stripped} & {".", ","}
    return clear.pop() if len(clear) == 1 else None


def decimal_marks(texts: pd.Series) -> str:
    """Those with which all these stripped texts are numbers: none, one or both."""
    bare = _bare(texts) if texts.str.contains(f"{_UNITS}|−").any() else texts
    return "".join(mark for mark in ".," if bare.str.fullmatch(_NUMBER[mark]).all())


def _mark_of(name: str, texts: pd.Series, decimal: str | None) -> str | None:
    if not decimal_marks(texts.iloc[:PROBE]) or len(marks := decimal_marks(texts)) == 0:
        return None
    if len(marks) == 1:
        return marks
    unclear = texts[texts.str.contains("[.,]")]
    if len(unclear) and decimal is None:
        raise ValueError(
            f"Column {name!r} holds {unclear.iloc[0]!r}, where the mark may be for thousands or for decimals. "
            "Give the file's decimal mark, as vs.File(path, decimal=',') or the command's --decimal."
        )
    return decimal or "."


def _bare(texts: pd.Series) -> pd.Series:
    return texts.str.replace(rf"\s*{_UNITS}\s*", "", regex=True).str.replace("−", "-")


def _number_format(name: str, texts: pd.Series) -> TextFormat | None:
    if texts.str.fullmatch(r"\d+").all() and texts.str.match(r"0\d").any() and len(texts) < 1000:
        return None  # postcodes and the like
    fix = f"Convert it with pd.to_numeric or read_csv's decimal= and thousands=, {_KEEP}."
    if len(units := set(re.findall(_UNITS, "".join(texts)))) > 1:
        raise ValueError(f"Column {name!r} mixes the units {' and '.join(sorted(units))}. {fix}")
    point, comma = (TextFormat("number", mark).parse(texts) for mark in ".,")
    if point.notna().all() and pd.to_numeric(texts, errors="coerce").notna().all():
        return TextFormat("number", ".", plain=True)
    if point.notna().all() and comma.notna().all() and not point.equals(comma):
        raise ValueError(
            f"Column {name!r} holds {texts[point != comma].iloc[0]!r}, "
            f"where the comma may mark thousands or decimals. {fix}"
        )
    for mark, parsed in ((".", point), (",", comma)):
        if parsed.notna().all():
            return TextFormat("number", mark)
    if len(texts) <= FEW:
        return None  # a few grades, such as 1, 2, 3 and "4+"
    odd = texts[min(point, comma, key=lambda parsed: parsed.isna().sum()).isna()].iloc[0]
    raise ValueError(f"Column {name!r} holds numbers as text, but {odd!r} is not one. {fix}")


def _date_format(name: str, texts: pd.Series) -> TextFormat | None:
    iso = TextFormat("date", "ISO8601", plain=True)
    if texts.str.match(r"\d{4}").all() and iso.parse(texts).notna().all():
        return iso
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # pandas warns when a date contradicts `dayfirst`
        guesses = {guess_datetime_format(text, dayfirst=first) for text in texts.iloc[:5] for first in (False, True)}
    if short := re.fullmatch(r"\d\d?([-/.])\d\d?\1\d\d", texts.iloc[0]):
        guesses |= {short[1].join(order) for order in (("%d", "%m", "%y"), ("%m", "%d", "%y"))}
    parsed = {guess: TextFormat("date", guess).parse(texts) for guess in sorted(filter(None, guesses))}
    fitting = {guess: dates for guess, dates in parsed.items() if dates.notna().all() and not guess.startswith("%Y-%d")}
    fix = f"Convert it with pd.to_datetime(..., format=...), {_KEEP}."
    if not fitting:
        if len(texts) <= FEW or not (parsed or iso.parse(texts).notna().any()):
            if len(texts) > MANY:  # fewer may be version numbers or the like
                raise ValueError(f"Column {name!r} seems to hold dates as text, such as {texts.iloc[0]!r}. {fix}")
            return None
        best = min([iso.parse(texts), *parsed.values()], key=lambda dates: dates.isna().sum())
        raise ValueError(f"Column {name!r} holds dates as text, but {texts[best.isna()].iloc[0]!r} does not fit. {fix}")
    (pattern, dates), *others = fitting.items()
    for _, rival in others:
        if not rival.equals(dates):
            raise ValueError(f"Column {name!r} holds {texts[rival != dates].iloc[0]!r}: day or month first? {fix}")
    return TextFormat("date", pattern)


def _duration_format(name: str, texts: pd.Series) -> TextFormat | None:
    """A time of day is the time since midnight. Forms may not mix: beside 1:02:10, 59:30 is probably minutes."""
    fits = max((texts.str.fullmatch(form) for form in (_CLOCK, _DURATION)), key=lambda fitting: fitting.sum())
    if fits.all():
        return TextFormat("duration")
    if len(texts) <= FEW:
        return None
    raise ValueError(
        f"Column {name!r} holds times as text, but {texts[~fits].iloc[0]!r} does not fit. They must all be like 15:30 "
        f"or all like 15:30:00. Convert it with pd.to_timedelta or pd.to_datetime(..., format=...), {_KEEP}."
    )
