"""The same thing in two tables, or twice in one. A pair is a row whose columns are comparisons."""
