"""Text that may be a date or a quantity, but is not surely one. It gets a notice with a line of pandas to fix it."""

from typing import Any

import pandas as pd

from .contents import Contents
from .formats import MOSTLY, TextFormat, is_blank

FEWEST = 4  # values; up to three, such as "2 doors" and "4 doors", are as good as categories
MOST_UNITS = 3  # with more, the words are names, as in "12 Main St"

_MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_YEAR, _MM = r"(?:1[6-9]|2[01])\d\d", r"(?:0?[1-9]|1[0-2])"
_DATES = {
    rf"{_YEAR}[-/. ]{_MM}|{_MM}[-/.]{_YEAR}|{_MONTH}[-/, ]*{_YEAR}|{_YEAR}[-/ ]{_MONTH}": (
        "pd.to_datetime({}, format='mixed')"
    ),
    r"[A-Z][a-z]{2}-\d\d": "pd.to_datetime({}, format='%b-%y')",
    rf"{_YEAR}-?Q[1-4]": "pd.PeriodIndex({}, freq='Q')",
    rf"Q[1-4][- ]{_YEAR}": "pd.PeriodIndex({0}.str[3:] + {0}.str[:2], freq='Q')",
    rf"{_YEAR}-W\d\d": "pd.to_datetime({} + '-1', format='%G-W%V-%u')",
}
_DIGITS = r"-?\d[\d,]*(?:\.\d+)?"
_AMOUNT = rf"(?P<before>[$€£¥₹]|[A-Z]{{3}} |) ?{_DIGITS} ?(?P<after>[^\d\s,.–-][^\d,]{{0,15}}|)"
_RANGE = rf"[$€£¥₹]?{_DIGITS}[kK]? ?(?:-|–|to) ?[$€£¥₹]?{_DIGITS}[^\d,]{{0,16}}"
_FIRST_NUMBER = r"{}.str.replace(',', '').str.extract(r'(-?\d+\.?\d*)')[0].astype(float)"
_SCALED = r"{}.replace({{r'[^-\d.kKMB]': '', '[kK]': 'e3', 'M': 'e6', 'B': 'e9'}}, regex=True).astype(float)"


def doubt_about(contents: Contents) -> str | None:
    """For a column whose kind the user did not give."""
    if isinstance(contents.series.dtype, pd.CategoricalDtype) or not contents.mostly(lambda c: isinstance(c, str)):
        return None
    if not contents.mostly(lambda cell: any(map(str.isdigit, str(cell)))):
        return None
    name = contents.field.name
    column = f"table[{contents.field.label!r}]"
    if (text := contents.text_format) is not None:
        return _short_years(name, column, contents.texts, text) if "%y" in text.pattern else None
    texts = pd.Series(list(dict.fromkeys(str(cell).strip() for cell in contents.probe)), dtype=object)
    if len(texts) < FEWEST or not (found := _lookalike(texts)):
        return None
    what, fitting, fix = found
    remedy = f"To give it one: {column} = {fix.format(column)}" if fix else "Convert it to numbers of one unit."
    return f"{name!r} seems to hold {what} as text, such as {texts[fitting].iloc[0]!r}, which has no order. {remedy}"


def _lookalike(texts: pd.Series) -> tuple[str, pd.Series, str | None] | None:
    """What they look like, which of them do, and the fix."""
    for pattern, fix in _DATES.items():
        if (fitting := texts.str.fullmatch(pattern)).mean() >= MOSTLY:
            return "dates", fitting, fix
    if (fitting := texts.str.fullmatch(_RANGE)).mean() >= MOSTLY and not texts.str.fullmatch(r"\d{3,}-\d{4}").any():
        return "ranges", fitting, _FIRST_NUMBER
    parts = texts.str.extract(f"^{_AMOUNT}$")
    fitting = (parts["before"] + parts["after"]).fillna("") != ""
    afters = set(parts["after"][fitting])
    units = {after.lower().rstrip("s.") for after in afters}
    if fitting.mean() < MOSTLY or parts["before"][fitting].nunique() > 1:
        return None
    if afters <= {"", "k", "K", "M", "B"}:
        return "amounts", fitting, _SCALED
    if len(units) == 1 or units <= {"st", "nd", "rd", "th"}:
        return "amounts", fitting, _FIRST_NUMBER
    return ("amounts", fitting, None) if len(units) <= MOST_UNITS else None


def _short_years(name: str, column: str, texts: pd.Series, text: TextFormat) -> str:
    """Two digits tell neither the century nor which number is the year."""
    texts = texts[~is_blank(texts)]
    dates, fixes = text.parse(texts), []
    year_first = text.pattern[2].join(["%y", "%m", "%d"]) + text.pattern[8:]
    if year_first != text.pattern and TextFormat("date", year_first).parse(texts).notna().all():
        fixes.append(f"If the year comes first: {column} = pd.to_datetime({column}, format={year_first!r})")
    if dates.max() > pd.Timestamp.now():
        fixes.append(
            f"If none is in the future: {column} = pd.to_datetime({column}, format={text.pattern!r})"
            ".pipe(lambda d: d.mask(d > pd.Timestamp.now(), d - pd.DateOffset(years=100)))"
        )
    latest: Any = dates.idxmax()
    read = f"{name!r} has years of two digits, so {texts[latest]!r} is read as {dates[latest]:%d %B %Y}."
    return "\n".join([read, *fixes])
