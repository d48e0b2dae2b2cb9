"""A Gaussian process over whole rows, which classes and tags share."""
