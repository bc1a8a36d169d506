"""The classroom labs: each student's data and checks, the students' copies, and the pooled results of a class."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
