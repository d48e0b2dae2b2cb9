"""Users' tables: their columns as numbers, their rows' identity, and the questions asked of them. Private."""
