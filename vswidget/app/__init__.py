"""What the page shows and what its actions do. It knows no notebook. Importing a module registers its requests."""

from . import answering, charts, files, hints, history, listings, results, rules, screen, setup

__all__ = ["answering", "charts", "files", "hints", "history", "listings", "results", "rules", "screen", "setup"]
