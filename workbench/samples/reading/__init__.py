"""Researchers' own files: text, Excel, SPSS, Stata and R; rows of answers or a matrix."""

from os import PathLike
from typing import Any

from workbench.samples.reading.table import FILE_OPTIONS, Table, read_table
from workbench.samples.sample import Sample

__all__ = ["FILE_OPTIONS", "Table", "read", "read_table"]


def read(path: str | PathLike[str], n: int | None = None, **options: Any) -> Sample:
    """Read a sample from a file. What is left out or recoded is in its ``notes``; what is ambiguous is refused.

    Parameters
    ----------
    path : str or Path
        CSV or TSV; Excel or OpenDocument; SPSS (.sav); Stata (.dta); or R (.rds, .rda). At most 2 GB.
    n : int, optional
        The number of people, for a file that holds a correlation or covariance matrix.
    where : mapping, optional
        The rows to keep, such as one wave: ``{"event": "baseline"}``.
    sheet : str, optional
        The sheet of a workbook, or the object in an R file, if there are several.
    encoding, separator, decimal : str, optional
        For a text file whose own are not recognised, such as ``"cp1251"``, ``";"`` and ``","``.
    number_repeats : bool
        Tell columns of the same name apart as ``Q1``, ``Q1_2``, … instead of refusing them.
    triangle : {"lower", "upper"}, optional
        The half to read of a matrix whose halves differ.
    diagonal : {"variances", "ignore"}, optional
        What to make of a matrix's diagonal, if it could hold variances or reliabilities.
    **options
        Those of ``Sample``: ``items``, ``communities``, ``missing_codes``, ``levels``, ``reverse`` and so on.

    Examples
    --------
    >>> from workbench.resources import DATA
    >>> sample = wb.read(DATA / "bfi.csv", communities="names")
    >>> list(sample.communities)
    ['A', 'C', 'E', 'N', 'O']
    >>> print(sample.notes[0])  # doctest: +ELLIPSIS
    Left out 'gender', 'education' and 'age' (background variables). ...
    """
    file_options = {name: options.pop(name) for name in FILE_OPTIONS if name in options}
    return read_table(path, matrix=n is not None, **file_options).sample(n, **options)
