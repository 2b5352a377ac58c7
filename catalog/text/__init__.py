"""Titles, genres and words, as people mean them."""
