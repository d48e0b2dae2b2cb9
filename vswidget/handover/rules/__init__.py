"""A short readable condition that stands in for the model."""
