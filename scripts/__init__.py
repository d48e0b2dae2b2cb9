"""Remakes the pictures and outputs that the docs show. Each needs Chromium."""
