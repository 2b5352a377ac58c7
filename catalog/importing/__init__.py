"""Makes a data set the site's community set, without losing anything of the site's own."""
