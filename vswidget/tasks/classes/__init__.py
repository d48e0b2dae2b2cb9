"""The ways to learn several classes."""

from . import stored  # noqa: F401
from .method import ClassDA2, ClassMethod

CLASS_METHODS: dict[str, type[ClassMethod]] = {"auto": ClassMethod, "da2": ClassDA2}
