"""The journal, and the model object that turns its answers into a fitted engine. Private."""
