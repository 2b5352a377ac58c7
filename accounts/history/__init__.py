"""Bringing a viewing history from another service, and taking it away again."""
