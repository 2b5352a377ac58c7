"""Running a site: its processes, database, broker, status and backups."""
