class CannotTrain(Exception):
    """The data does not allow this recipe to be trained; the message says why."""


class BadBundle(Exception):
    """A saved model is in a format that this version does not read."""


class BadExperiment(Exception):
    """The experiment cannot be run as asked; the message says why."""
