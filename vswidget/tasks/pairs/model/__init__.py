"""From a pair's measures to its probability, and from the probabilities to matches and groups."""
