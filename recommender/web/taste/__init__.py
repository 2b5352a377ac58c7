"""A member's taste in figures. Each is left out when too few films stand behind it."""
