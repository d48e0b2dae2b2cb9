"""Drives real notebook hosts in Chromium, and remakes the pictures and outputs that the docs show."""
