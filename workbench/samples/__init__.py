"""Everything about the data: samples, files, splits and the example data sets."""

from workbench.samples import datasets

__all__ = ["datasets"]
