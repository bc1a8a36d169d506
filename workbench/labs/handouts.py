"""The students' copies of the labs, which are made from the teacher's.

In a lab's notebook, an assignment that ends in ``# solution`` is left blank, and a cell tagged ``teacher`` is left out.
"""

import json
import re
from pathlib import Path
from typing import Any

from workbench.resources import NOTEBOOKS
from workbench.results.files import FilePath, as_path

_SOLUTION = re.compile(r"^(\w+) = .*# solution$", re.MULTILINE)


def students_copy(notebook: dict[str, Any]) -> dict[str, Any]:
    cells = [cell for cell in notebook["cells"] if "teacher" not in cell["metadata"].get("tags", [])]
    return notebook | {"cells": [_blanked(cell) if cell["cell_type"] == "code" else cell for cell in cells]}


def _blanked(cell: dict[str, Any]) -> dict[str, Any]:
    source = _SOLUTION.sub(r"\1 = ...", "".join(cell["source"])).removesuffix("\n# NBVAL_CHECK_OUTPUT")
    return cell | {"source": source.splitlines(keepends=True), "outputs": [], "execution_count": None}


def hand_out(folder: FilePath, *, solutions: bool = False) -> list[Path]:
    """Write the labs into a folder, and return the files that were written.

    A file that is there already may hold a student's work, so it stays as it is.

    Parameters
    ----------
    solutions : bool
        Write the teacher's copies, with the solutions and the notes, in place of the students'.

    Examples
    --------
    >>> written = wb.labs.hand_out(getfixture("tmp_path"))
    >>> written[0].name
    'lab-1-partial-correlation.ipynb'
    """
    folder, written = as_path(folder), []
    folder.mkdir(parents=True, exist_ok=True)
    for source in sorted(NOTEBOOKS.glob("labs/*.ipynb")):
        target = folder / (f"{source.stem}-solutions.ipynb" if solutions else source.name)
        if not target.exists():
            notebook = json.loads(source.read_bytes())
            target.write_text(json.dumps(notebook if solutions else students_copy(notebook), indent=1), "utf-8")
            written.append(target)
    return written
