"""`python -m vswidget`."""

from .cli import main

raise SystemExit(main())
