"""What the user knew already, as evidence: what the columns explain of a hint, and hypotheses that rest on it."""
