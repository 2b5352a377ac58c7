"""Fills the catalogue from Wikidata and Wikipedia."""
