"""What the page shows and what its actions do. Importing a page's module registers its handlers."""

from . import answering, charts, files, listings, results, screen, setup

__all__ = ["answering", "charts", "files", "listings", "results", "screen", "setup"]
