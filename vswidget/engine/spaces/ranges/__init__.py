"""Boxes: a range on each number and a set on each category."""
