"""One module for each service whose exports can be read."""
