"""How loops are compiled. Importing this module imports numba."""

import numba

# Beside a read-only package, numba keeps its cache in the user's own cache folder.
compiled = numba.njit(
    cache=True, nogil=True, fastmath={"reassoc", "contract", "nsz"}, error_model="numpy", no_cfunc_wrapper=True
)
