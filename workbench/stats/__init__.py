"""Arrays in, arrays out: the mathematics, on NumPy, SciPy and numba alone."""
