"""Whole rules, such as people write: conditions joined by "and", with room for an "or"."""
