"""The simulations of the two papers, each as one function with the paper's settings as its defaults."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
