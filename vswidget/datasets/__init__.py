"""Tables to try vswidget on."""

from importlib import resources as _resources

import pandas as _pd

__all__ = ["cars"]


def cars() -> _pd.DataFrame:
    """The 1,108 cars of model year 2021, from the US Environmental Protection Agency's fuel-economy guide.

    The data are a work of the US government (fueleconomy.gov), as tidied by OpenIntro (`epa2021`). Some columns
    are left out and the rest renamed. `boost` is missing for engines without a turbocharger or supercharger.
    """
    with _resources.files(__name__).joinpath("cars.csv").open(encoding="utf-8") as file:
        return _pd.read_csv(file, parse_dates=["released"])
