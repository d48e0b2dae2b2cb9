"""What the model believes about a question, and how its version space has shrunk."""
