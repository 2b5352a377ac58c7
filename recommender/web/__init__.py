"""The viewers' pages: one module or package for each feature."""
