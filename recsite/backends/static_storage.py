from whitenoise.storage import CompressedManifestStaticFilesStorage


class StaticStorage(CompressedManifestStaticFilesStorage):
    """Hashed names that browsers keep for ever; plain names until `collectstatic` has run."""

    def stored_name(self, name: str) -> str:
        return super().stored_name(name) if self.hashed_files else name
