"""A job from its journal: opening it, what its answers add up to, and everything that is saved."""
