"""Boundaries that are the sign of a Gaussian process."""
