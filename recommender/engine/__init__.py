"""The mathematics of Matinee: arrays in, picks and evidence out. No Django, no Celery."""
