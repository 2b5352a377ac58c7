class BadExperiment(Exception):
    """The experiment cannot be run as asked; the message says why."""
