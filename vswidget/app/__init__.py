"""What the page shows and what its actions do. Importing a page's module registers its handlers."""

from . import answering, auditing, charts, class_card, class_results, files, history, listings, results, screen, setup

__all__ = [
    "answering",
    "auditing",
    "charts",
    "class_card",
    "class_results",
    "files",
    "history",
    "listings",
    "results",
    "screen",
    "setup",
]
