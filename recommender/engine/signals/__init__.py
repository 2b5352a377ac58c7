"""One model to a file, each behind the interface in `base`."""
