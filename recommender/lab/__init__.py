"""Experiments on rating sets, and the figures that admin draws."""
