"""Base classes that several signals share."""
