"""From a viewer in the database to cards with reasons."""
