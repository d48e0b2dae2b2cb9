"""What a session with several classes reports."""
