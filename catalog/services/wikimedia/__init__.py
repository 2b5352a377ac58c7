"""A polite client for Wikidata and Wikipedia. Nothing here touches the database."""
