"""Measures recipes on ratings that they were not trained on, and searches for better settings."""
