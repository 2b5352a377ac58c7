"""Optional posters. They are stored here, so that no viewer contacts another host."""
