"""What the networks are built from. All but `layers` load torch."""
