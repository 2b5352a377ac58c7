"""Makes a data set the site's community set, without losing anything of the site's own."""

from catalog.importing.run import Outcome, import_dataset

__all__ = ["Outcome", "import_dataset"]
