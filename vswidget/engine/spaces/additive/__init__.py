"""Judgement with no formula: a noisy sum of one curve for each column, with the columns weighted by the evidence."""
