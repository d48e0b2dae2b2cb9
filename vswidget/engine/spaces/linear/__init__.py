"""Straight boundaries among words, topics and embeddings, where columns far outnumber answers."""
