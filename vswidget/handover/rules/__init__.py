"""A short readable condition that stands in for the model.

A condition (conditions.py) is fitted to a model (fitting.py) or read from a user's text (parsing.py). It is written
for people (writing.py), pandas (to_pandas.py) or a database (to_sql.py). rule.py has what the user takes away.
"""
