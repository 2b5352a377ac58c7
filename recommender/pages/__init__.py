"""What goes on each page, apart from HTTP."""
