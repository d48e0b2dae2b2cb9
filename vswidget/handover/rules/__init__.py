"""A short readable condition that stands in for the model.

A condition (conditions.py) is fitted to a model (fitting/) or read from a user's text (parsing/). It is written for
people, for pandas or for a database (writing/). rule.py has what the user takes away.
"""
