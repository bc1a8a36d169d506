"""What a registration fixes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import xarray as xr

from workbench.errors import WorkbenchError
from workbench.hypotheses.confirmation import Confirmation
from workbench.hypotheses.hypothesis import Hypothesis
from workbench.hypotheses.language import Hypotheses, parse_hypotheses
from workbench.hypotheses.rivals import Rivals
from workbench.networks.bayes import check_prior_sd
from workbench.networks.groups import as_groups
from workbench.results.report import Report, Reported
from workbench.samples.code import plain
from workbench.samples.sample import Sample
from workbench.samples.storage import settings
from workbench.study.conforming import FIXED
from workbench.study.design import Design
from workbench.study.log import POST_HOC, now
from workbench.study.parts import Part, fingerprint, members, size
from workbench.validate import check_integer, listing


@dataclass(frozen=True, repr=False)
class Registration(Reported):
    """Hypotheses and settings, with the time at which they were fixed and the data then at hand."""

    hypotheses: list[str]  # each as ``name: constraints``
    prior_sd: float
    prior_probabilities: Any
    null: bool
    group_column: str | None
    groups: list[str] | None
    planned_n: int | None
    options: dict[str, Any] | None  # None where there were no data yet
    exploration_fingerprint: str | None
    confirmation_fingerprint: str | None
    confirmation_n: int | None
    design: str
    explored_with: list[str]  # the methods tried on the exploration
    link: str | None
    time: str
    post_hoc: bool = False

    @property
    def key(self) -> list[Any]:
        """What makes two registrations the same one."""
        options = [(self.options or {}).get(name) for name in FIXED]
        test = [self.hypotheses, self.prior_sd, self.prior_probabilities, self.null, self.group_column, self.groups]
        return [*test, self.planned_n, self.exploration_fingerprint, options]

    @property
    def parsed(self) -> list[Hypothesis]:
        return parse_hypotheses(self.hypotheses, (self.options or {}).get("items"), self.groups)

    @property
    def arguments(self) -> dict[str, Any]:
        """For ``wb.confirm``, after the sample and the hypotheses."""
        given = {} if self.prior_probabilities is None else {"prior_probabilities": self.prior_probabilities}
        return {"prior_sd": self.prior_sd, **given, **({} if self.null else {"null": False})}

    def tested(self, data: Part) -> Part:
        """The data as ``wb.confirm`` takes them: by group, if the hypotheses are."""
        if isinstance(data, dict) or self.groups is None:
            return data
        if self.group_column is None:
            raise WorkbenchError(
                f"The hypotheses are about the groups {listing(self.groups)}. "
                "Give confirm a mapping from each name to its sample."
            )
        return data.groups(self.group_column)

    def summary(self) -> Report:
        title = f"Registered at {self.time}" + f" ({POST_HOC}: after a look at the confirmation data)" * self.post_hoc
        planned = f" Planned n = {self.planned_n:,}." if self.planned_n else ""
        parts = [*self.hypotheses, f"Prior SD {self.prior_sd:g}.{planned}", *([self.link] if self.link else [])]
        return Report(title, parts)


def prepare(
    design: Design,
    explored_with: list[str],
    hypotheses: Hypotheses,
    prior_sd: float,
    prior_probabilities: Any,
    null: bool,
    groups: str | Sequence[Any] | None,
    n: int | None,
    link: str | None,
) -> Registration:
    """A registration that ``wb.confirm`` will accept, so that no typing error costs a look."""
    model = next(iter(members(design.confirmation, design.exploration)), None)
    names = group_names(design, groups)
    parsed = parse_hypotheses(hypotheses, None if model is None else model.nodes, names)
    if isinstance(prior_probabilities, Confirmation):
        if prior_probabilities.hypotheses != parsed:
            raise WorkbenchError("Evidence is carried on only for the same hypotheses. Register earlier.hypotheses.")
        prior_probabilities = np.maximum(prior_probabilities.ds["probability"].values, 1e-300)
    if isinstance(prior_probabilities, xr.DataArray):
        prior_probabilities = prior_probabilities.to_series()
    Rivals(parsed, null).log_priors(prior_probabilities)
    return Registration(
        hypotheses=[str(hypothesis) for hypothesis in parsed],
        prior_sd=check_prior_sd(prior_sd),
        prior_probabilities=plain(prior_probabilities),
        null=bool(null),
        group_column=groups if isinstance(groups, str) else None,
        groups=names,
        planned_n=None if n is None else check_integer("n, the planned number of people,", n, 5),
        options=None if model is None else settings(model),
        exploration_fingerprint=fingerprint(design.exploration),
        confirmation_fingerprint=fingerprint(design.confirmation),
        confirmation_n=size(design.confirmation) or None,
        design=design.describe(),
        explored_with=explored_with,
        link=_check_link(link),
        time=now(),
    )


def group_names(design: Design, groups: str | Sequence[Any] | None) -> list[str] | None:
    if groups is None:
        grouped = (part for part in (design.confirmation, design.exploration) if isinstance(part, dict))
        return list(next(grouped, ())) or None
    if not isinstance(groups, str):
        return [str(name) for name in groups]
    pooled = [part for part in (design.confirmation, design.exploration) if isinstance(part, Sample)]
    if not pooled:
        raise WorkbenchError(f"The study has no table with a column {groups!r}. List the groups' names in groups=.")
    return list(as_groups(pooled[0].groups(groups)))


def _check_link(link: object) -> str | None:
    if link is None or link == "":
        return None
    if not isinstance(link, str) or not link.isprintable():
        raise WorkbenchError(f"link must be one line of text, such as a web address or a DOI, not {link!r}.")
    return link.strip()
