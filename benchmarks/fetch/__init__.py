"""Fetches the public tables that the suites use, and checks them against those that the figures come from."""
