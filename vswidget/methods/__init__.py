"""The ways to learn. Each is one object that fits, chooses and predicts."""
