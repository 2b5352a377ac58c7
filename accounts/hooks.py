"""What the apps above the accounts may plug into. They register in their `AppConfig.ready`."""

from catalog.hooks import Hook

# A member is being deleted, in this transaction. Models trained until now have learnt from them.
member_deleted: Hook[[], object] = Hook()
