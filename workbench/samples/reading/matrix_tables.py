"""From a printed matrix to its numbers."""

import numpy as np
import pandas as pd

from workbench.errors import WorkbenchError
from workbench.samples.ambiguity import Ambiguous
from workbench.samples.cells import is_blank, parse_numbers
from workbench.samples.matrices import tidy_matrix
from workbench.samples.reading.matrix_layout import Printed, entry, is_fraction
from workbench.stats.arrays import Floats
from workbench.validate import check_choice, listing

_NOT_A_MATRIX = (
    "n is for a correlation or covariance matrix, and the file does not look like one: its columns must have the "
    "names or the numbers of its rows. For people's answers, leave n out."
)


def _values(printed: Printed) -> Floats:
    positions, distinct = pd.factorize(np.array(printed.cells, dtype=object).ravel())
    texts = [found["number"] if (found := entry(cell)) else "" for cell in distinct]
    values = parse_numbers(texts, "the matrix", ".")[positions].reshape(len(printed.nodes), -1)
    for i, j in np.argwhere(np.isnan(values)).tolist():
        if not is_blank(cell := printed.cells[i][j]) and i != j:
            raise WorkbenchError(
                f"The matrix's cell for {printed.nodes[i]!r} and {printed.nodes[j]!r} holds {cell[:40]!r}, "
                "which is not a number. Every correlation is needed, significant or not."
            )
    return values


def looks_like_matrix(printed: Printed) -> bool:
    """Whether to ask for n, as a few people's answers may make a square too."""
    if printed.headed:
        return any(is_fraction(cell) for row in printed.cells for cell in row)
    try:
        tidy_matrix(_values(printed))
    except WorkbenchError:
        return False
    return True


def read_matrix(printed: Printed | None, triangle: str | None, diagonal: str | None) -> tuple[pd.DataFrame, list[str]]:
    """The full matrix, and notes on what was left out."""
    check_choice("triangle", triangle, ["lower", "upper", None])
    check_choice("diagonal", diagonal, ["variances", "ignore", None])
    if printed is None:
        raise WorkbenchError(_NOT_A_MATRIX)
    values = _values(printed)
    notes = printed.notes + ([f"Left out {listing(printed.extras)}, beside the matrix."] if printed.extras else [])
    if triangle:
        other = np.triu_indices(len(values), 1)
        values[other if triangle == "lower" else other[::-1]] = np.nan
        notes.append(f"Read the {triangle} triangle alone.")
    _check_brackets(printed, values)
    own = values.diagonal()
    bracketed = any(row[i][:1] in ("(", "[") for i, row in enumerate(printed.cells))
    if diagonal == "ignore" or (bracketed and diagonal is None):
        np.fill_diagonal(values, 1)
        notes.append("Put ones on the diagonal, in place of its reliabilities or other figures.")
    elif not (np.abs(own - 1) > 1e-6).any():
        if (np.abs(values) > 1 + 1e-6).any() and np.isnan(own).any():
            raise WorkbenchError(
                "The matrix has values outside -1 to 1, and no variances on its diagonal. Look for a lost decimal mark."
            )
        np.fill_diagonal(values, 1)
    elif (
        diagonal is None
        and not (np.abs(values - np.diag(np.nan_to_num(own))) > 1).any()
        and _may_be_other(printed, own)
    ):
        raise Ambiguous(
            "The diagonal may hold the variances of a covariance matrix, or reliabilities or SDs beside "
            'correlations. Say which with diagonal="variances" or diagonal="ignore".',
            "diagonal",
            ["variances", "ignore"],
        )
    else:
        notes.append("Read the matrix as covariances, with variances on its diagonal.")
    return tidy_matrix(pd.DataFrame(values, columns=printed.nodes)), notes


def _check_brackets(printed: Printed, values: Floats) -> None:
    """Accountants put negative numbers in brackets, and journals the non-significant ones, or a second group's."""
    used = ~np.isnan(values) & ~np.eye(len(values), dtype=bool)
    bracketed = used & np.array([[cell.startswith("(") for cell in row] for row in printed.cells])
    if bracketed.any() and (used & ~bracketed).any() and not (values < 0).any():
        i, j = np.argwhere(bracketed)[0]
        raise WorkbenchError(
            f"The matrix's cell for {printed.nodes[i]!r} and {printed.nodes[j]!r} holds {printed.cells[i][j][:40]!r}, "
            "where the brackets may mean a negative number. Write each correlation with its sign and no brackets; "
            'or, if one triangle is all that you need, choose it with triangle="lower" or triangle="upper".'
        )


def _may_be_other(printed: Printed, own: Floats) -> bool:
    """Whether a diagonal is in the range of reliabilities, or stands in a table made for a journal."""
    starred = any("*" in cell for row in printed.cells for cell in row)
    low = np.nanmax(own) <= 1 and (np.nanmedian(own) >= 0.5 or not printed.headed)
    return bool(starred or printed.extras or low)
