"""A kind of column is one class and a line in the registry."""

import ipaddress
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest

import vswidget as vs
from vswidget.table import encoders
from vswidget.table.encoders.quantities import QuantityEncoder


@dataclass(frozen=True, eq=False)
class AddressEncoder(QuantityEncoder):
    """Network addresses, in their numeric order."""

    kind, noun, example = "address", "number", "10.0.0.1"

    @classmethod
    def recognise(cls, contents):
        return cls(contents.field) if contents.mostly(lambda cell: isinstance(cell, ipaddress.IPv4Address)) else None

    def encode(self, series):
        return self._floats(series)

    def decode(self, value):
        return ipaddress.IPv4Address(int(value))

    def _typed(self, typed):
        return ipaddress.IPv4Address(typed)

    def _floats(self, series):
        return np.array([int(address) for address in series], float)


def test_a_new_kind_is_learned_limited_drawn_explained_and_watched(monkeypatch):
    monkeypatch.setattr(encoders, "ENCODERS", (AddressEncoder, *encoders.ENCODERS))
    numbers = np.random.default_rng(0).permutation(200)
    table = pd.DataFrame({"host": [ipaddress.IPv4Address(f"10.0.{number}.1") for number in numbers]})
    session = vs.Session(table, where={"host": ("10.0.20.0", None)})
    vs.simulate(session, numbers < 100, 25, marks=[])
    wanted = ((numbers >= 20) & (numbers < 100)).tolist()
    assert session.kinds == {"host": "address"}
    assert session.predict().tolist() == session.rule().predict(table).tolist() == wanted
    assert session.plot.hypotheses().data
    assert list(session.explain(wanted.index(True)).change) == ["host"]
    with pytest.warns(vs.DriftWarning, match=r"it holds 11\.0\."):
        session.predict(table.assign(host=[address + 2**24 for address in table.host]))
