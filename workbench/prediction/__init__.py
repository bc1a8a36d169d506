"""Prediction error: validation schemes and Theil's decomposition."""
