"""From a trained model and one history to picks and their reasons. It starts at `recommender`."""
