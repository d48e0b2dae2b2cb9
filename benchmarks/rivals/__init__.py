"""The methods that the two papers compare themselves with, other than those in `baselines`."""
