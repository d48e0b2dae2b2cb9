"""The default, and the methods of the papers."""
