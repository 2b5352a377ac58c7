"""Measurements. Run each as `python -m benchmarks.NAME`, which sets Django up here first."""

import os

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "recsite.settings")
django.setup()
