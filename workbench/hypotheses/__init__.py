"""Hypotheses about edges: their language, their Bayes factors, and planning."""
