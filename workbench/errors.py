"""The package's exceptions and warnings."""


class WorkbenchError(ValueError):
    """A refusal of input. The message gives the cause and a remedy."""


class Unfittable(WorkbenchError):
    """These rows cannot be fitted. Folds and resamples catch it, count the loss and go on."""


class ConvergenceWarning(UserWarning):
    """A solver stopped short of its tolerance. The message gives the remaining gap."""
