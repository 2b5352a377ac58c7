"""What the apps above the accounts may plug into. They register in their `AppConfig.ready`."""

from datetime import datetime

from catalog.hooks import Hook

# A member is being deleted, in this transaction. Receivers get the time when they joined.
member_deleted: Hook[[datetime], object] = Hook()
