"""Outside services: one client each, with no database access."""
