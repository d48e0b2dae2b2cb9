"""What classes and tags share: labels that go by name, and one Gaussian process over whole rows."""
