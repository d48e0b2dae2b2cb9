"""Tables to try vswidget on."""

import inspect as _inspect
import re as _re
from importlib import import_module as _import_module
from importlib import resources as _resources

import pandas as _pd

from ._made_up import people as _people

__all__ = ["cars", "functions", "people"]


def cars() -> _pd.DataFrame:
    """The 1,108 cars of model year 2021, from the US Environmental Protection Agency's fuel-economy guide.

    The data are a work of the US government (fueleconomy.gov), as tidied by OpenIntro (`epa2021`). Some columns
    are left out and the rest renamed. `boost` is missing for engines without a turbocharger or supercharger.
    """
    with _resources.files(__name__).joinpath("cars.csv").open(encoding="utf-8") as file:
        return _pd.read_csv(file, parse_dates=["released"])


def functions() -> _pd.DataFrame:
    """About a thousand functions of the installed SciPy, each with the opening of its documentation.

    The columns are `name`, `text`, `lines` (the length of the whole documentation) and `module`, which can stand in
    for a label. The texts are by the SciPy developers, under the BSD 3-Clause licence.
    """
    rows = []
    for module in ("integrate", "interpolate", "linalg", "ndimage", "optimize", "signal", "special", "stats"):
        package = _import_module(f"scipy.{module}")
        for name in sorted(package.__all__):
            function = getattr(package, name)
            manual = _inspect.cleandoc(function.__doc__ or "") if callable(function) else ""
            paragraphs = _re.split(r"\n\w[\w ]*\n-{3,}|\n\.\. ", manual)[0].split("\n\n")
            prose = [" ".join(part.split()) for part in paragraphs if _re.match(r"(?!\w+\()\w.*", part)]
            if prose:
                rows.append((name, " ".join(prose[:2]), manual.count("\n") + 1, module))
    return _pd.DataFrame(rows, columns=["name", "text", "lines", "module"]).drop_duplicates("text", ignore_index=True)


def people(rows: int = 1_000, *, seed: int = 0) -> tuple[_pd.DataFrame, _pd.DataFrame]:
    """Two made-up lists of so many people each, about 60% of whom are in both. The names are random syllables.

    The second list has other column names, typing errors, gaps and people who have moved. Several people may share a
    home. The column `person` says who is who, so drop it before matching.
    """
    return _people(rows, seed)
