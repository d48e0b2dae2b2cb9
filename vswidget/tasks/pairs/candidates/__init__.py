"""From tables of records to one table of the pairs that may match.

records.py reads a table, lining_up.py finds the columns that go together, and measures.py says how alike two values
are. search.py finds the likely pairs, table.py holds them, and source.py gives them to a session.
"""
