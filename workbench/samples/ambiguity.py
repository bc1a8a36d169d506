"""The refusal of input that could be read in more than one way."""

from collections.abc import Iterable
from typing import Any

from workbench.errors import WorkbenchError


class Ambiguous(WorkbenchError):
    """A refusal that one option of ``wb.read`` or ``wb.Sample`` settles, so that a panel can offer it.

    What ``candidates`` holds depends on ``option``: for ``missing_codes`` the values to add; for ``levels`` the
    answers to put in order; for ``items`` the list to pass; for ``n`` nothing; otherwise values to choose one of.
    ``columns`` are the columns in question.
    """

    def __init__(
        self, message: str, option: str = "", candidates: Iterable[Any] = (), columns: Iterable[str] = ()
    ) -> None:
        super().__init__(message)
        self.option = option
        self.candidates = list(candidates)
        self.columns = list(columns)
