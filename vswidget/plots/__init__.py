"""Figures as plain dictionaries in plotly's format, which the widget sends as they are."""
