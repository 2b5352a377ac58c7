"""The life of a training run: requested, trained, stored, made live, pruned."""
