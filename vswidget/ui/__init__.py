"""What the page shows and what its actions do. Importing a page's module registers its handlers."""

from . import answering, auditing, charts, files, history, listings, results, screen, setup

__all__ = ["answering", "auditing", "charts", "files", "history", "listings", "results", "screen", "setup"]
