"""The ways to learn. To add one, subclass `Method` and list it here."""

from .auto import Auto
from .da2 import DA2
from .factvs import FactVS
from .method import Method
from .optvs import OptVS

METHODS: dict[str, type[Method]] = {"auto": Auto, "factvs": FactVS, "optvs": OptVS, "da2": DA2}
