"""The options of a sample."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from workbench.validate import check_choice

CORRELATIONS = ("pearson", "spearman", "polychoric")
MISSING = ("use", "drop")
STANDARD_ERRORS = ("robust", "normal")


@dataclass(frozen=True)
class Options:
    """The arguments of ``Sample``, as the user gave them."""

    items: str | Sequence[Any] | None = None
    communities: Any = None
    correlation: str = "pearson"
    missing: str = "use"
    covariates: str | Sequence[Any] | None = None
    cluster: Any = None
    standard_errors: str = "robust"
    missing_codes: Sequence[Any] | None = None
    levels: Sequence[str] | Mapping[str, Any] | None = None
    labels: Mapping[Any, str] | None = None
    reverse: str | Sequence[Any] | Mapping[Any, Any] | None = None
    id: Any = None

    def __post_init__(self) -> None:
        check_choice("correlation", self.correlation, CORRELATIONS)
        check_choice("missing", self.missing, MISSING)
        check_choice("standard_errors", self.standard_errors, STANDARD_ERRORS)
