"""Rows as the engine sees them: axes, points, and kernels between them."""
