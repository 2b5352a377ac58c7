#!/usr/bin/env python
"""Runs Matinee's management commands from a checkout."""

from recsite.cli import main

if __name__ == "__main__":
    main()
