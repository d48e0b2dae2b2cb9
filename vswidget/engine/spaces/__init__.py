"""The VersionSpace protocol, and one file or folder for each family of hypotheses."""
