"""Running a site: its processes, database, broker and backups."""
