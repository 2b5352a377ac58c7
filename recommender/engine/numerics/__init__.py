"""The numerical methods that signals are built from."""
