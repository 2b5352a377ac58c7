"""Django's pluggable parts, as this site needs them."""
