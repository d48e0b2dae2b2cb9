"""The plots of a session with several classes."""
