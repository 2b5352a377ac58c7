"""What the accounts tell the apps above them. They connect in their `AppConfig.ready`."""

from django.dispatch import Signal

# A member is being deleted, in this transaction. Receivers get `joined`, the time when they joined.
member_deleted = Signal()
