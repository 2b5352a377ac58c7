"""The pages that belong to no feature."""
