"""Keeping a fitted model and the next row in step with a job."""
