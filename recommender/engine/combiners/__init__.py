"""Ways to turn the signals' columns into one number."""
