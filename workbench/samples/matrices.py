"""A correlation or covariance matrix in place of rows."""

import numpy as np
import pandas as pd

from workbench.errors import WorkbenchError
from workbench.samples.ambiguity import Ambiguous
from workbench.samples.columns import as_name, with_text_names
from workbench.stats.arrays import unit_diagonal
from workbench.validate import listing


def tidy_matrix(matrix: object) -> pd.DataFrame:
    """A full symmetric matrix with the nodes on both axes, from a full or triangular one."""
    try:
        table = pd.DataFrame(matrix).astype(float)
    except (TypeError, ValueError) as error:
        raise WorkbenchError(
            "The matrix must hold numbers only, with the items' names as its index and columns. "
            "For a table in a file, use wb.read(path, n=...)."
        ) from error
    if table.shape[0] != table.shape[1]:
        raise WorkbenchError(
            f"A correlation matrix is square, but this has {table.shape[0]} rows and {table.shape[1]} columns. "
            "For people's answers, use wb.Sample(frame)."
        )
    numbered = isinstance(table.index, pd.RangeIndex)
    table = with_text_names(table)
    nodes, row_names = table.columns.tolist(), list(map(as_name, table.index))
    if set(row_names) == set(nodes):
        table = table.set_axis(row_names).loc[nodes]
    elif not numbered and set(row_names) & set(nodes):
        raise WorkbenchError(
            f"The matrix's rows and columns differ in {listing(sorted(set(row_names) ^ set(nodes)))}. "
            "Give both the same names."
        )
    values = table.to_numpy()
    values = np.where(np.isnan(values), values.T, values)
    if np.isnan(values.diagonal()).all() and not (np.abs(values) > 1).any():
        np.fill_diagonal(values, 1)

    def refuse(faulty: np.ndarray, fault: str) -> None:
        if faulty.any():
            i, j = np.argwhere(faulty)[0]
            raise WorkbenchError(f"The matrix's cell for {nodes[i]!r} and {nodes[j]!r} {fault}")

    refuse(~np.isfinite(values), "is empty or infinite. Fill it in, or leave out one of the items.")
    refuse(np.diag(values.diagonal() <= 0), "is not positive. The diagonal holds ones, or variances.")
    refuse(np.abs(values) > 1e150, "is too large. Check it for a typing error.")
    refuse(np.diag(values.diagonal() < 1e-150), "is too small. Check it for a typing error.")
    scaled = unit_diagonal(values)
    refuse(np.abs(scaled) > 1 + 1e-9, "gives a correlation outside -1 to 1. Check it for a typing error.")
    for i, j in np.argwhere(np.abs(scaled - scaled.T) > 1e-6)[:1]:
        raise Ambiguous(
            f"The matrix's cell for {nodes[i]!r} and {nodes[j]!r} differs between the two triangles, which may hold "
            'two groups. Leave one of them empty, or read the file with triangle="lower" or triangle="upper".',
            "triangle",
            ["lower", "upper"],
        )
    return pd.DataFrame(values / 2 + values.T / 2, index=nodes, columns=nodes)
