"""The catalogue, its raters and the star scale, as the engine sees them."""
