"""Which row to ask about: pools of candidates, losses, coverage and DA²."""
