# `make site` gathers the pages in build/pages, so that their links work both here and in the repository.
site_name: vswidget
docs_dir: build/pages
site_dir: build/site
strict: true
theme: readthedocs
validation:
  omitted_files: warn
  unrecognized_links: warn
  anchors: warn
nav:
  - Start: README.md
  - Guide:
      - docs/guide/table.md
      - docs/guide/sources.md
      - docs/guide/hints.md
      - docs/guide/text.md
      - docs/guide/review.md
      - docs/guide/classes.md
      - docs/guide/tags.md
      - docs/guide/pairs.md
      - docs/guide/colleagues.md
      - docs/guide/server.md
      - docs/guide/handover.md
  - Reference:
      - docs/widget.md
      - docs/api.md
      - docs/method.md
      - docs/journal.md
      - docs/limits.md
      - CHANGELOG.md
  - docs/benchmarks.md
  - docs/architecture.md
not_in_nav: docs/benchmarks/*
