"""One of several classes: a Gaussian process and a forest that vote together."""
