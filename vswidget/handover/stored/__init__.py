"""Models as plain data that every later release reads. Importing a file of forms registers them."""

from . import columns, spaces  # noqa: F401
