"""What a draft can expect: how specific each hypothesis is, and its planned chance."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from workbench import jobs
from workbench.errors import WorkbenchError
from workbench.hypotheses.hypothesis import Hypothesis
from workbench.hypotheses.planning import OFTEN_MISLEADING, plan
from workbench.hypotheses.rivals import Rivals
from workbench.hypotheses.verdict import factor_text
from workbench.networks.network import Network
from workbench.panels.background import Cancelled

_PAUSE = 0.25  # seconds without an edit, after which the work begins
_WORKING = "Working out the planned chance…"


@dataclass(frozen=True)
class Outlook:
    remarks: dict[str, str] = field(default_factory=dict)  # by hypothesis
    overall: str = ""


class Forecaster:
    """Follows the draft in a thread of its own, so that neither a click nor the panel's job waits for it.

    It calls ``wb.plan`` and not the study, whose log would otherwise gain a line for each click.
    """

    def __init__(self, show: Callable[[], object]) -> None:
        self.outlook, self._show = Outlook(), show
        self._asked: list[Any] = []
        self._timer: threading.Timer | None = None
        self._lock = threading.Lock()

    def follow(
        self, hypotheses: list[Hypothesis], network: Network | None, n: int, prior_sd: float, null: bool
    ) -> None:
        asked = [[str(hypothesis) for hypothesis in hypotheses], network, n, prior_sd, null]
        if asked == self._asked:
            return
        self.cancel()
        self._asked = asked
        if hypotheses:
            self.outlook = Outlook(overall=_WORKING * bool(network is not None and n))
            self._timer = threading.Timer(_PAUSE, self._work, (hypotheses, network, n, prior_sd, null))
            self._timer.daemon = True
            self._timer.start()

    def cancel(self) -> None:
        with self._lock:
            if self._timer is not None:
                self._timer.cancel()
            self._timer, self._asked, self.outlook = None, [], Outlook()

    def wait(self) -> None:
        if (timer := self._timer) is not None:
            timer.join()

    def _check(self, *_: int) -> None:
        if self._timer is not threading.current_thread():
            raise Cancelled

    def _publish(self, outlook: Outlook) -> None:
        with self._lock:
            self._check()
            self.outlook = outlook
        self._show()

    def _work(self, hypotheses: list[Hypothesis], network: Network | None, n: int, prior_sd: float, null: bool) -> None:
        remarks: dict[str, str] = {}
        try:
            try:
                log_shares = Rivals(hypotheses, null).under_prior(prior_sd).log_order
                remarks = {h.name: _specificity(h, float(log)) for h, log in zip(hypotheses, log_shares, strict=False)}
                self._publish(Outlook(remarks, self.outlook.overall))
                if network is not None and n:
                    with jobs.watched(self._check):
                        ds = plan(network, hypotheses, n, prior_sd, null=null).ds.sel(n=n)
                    chances = ds["support"].to_series()
                    remarks = {
                        name: f"{words}\nPlanned chance of support: {_percent(chances[name])}."
                        for name, words in remarks.items()
                    }
                    overall = (
                        f"With {n:,} rows, the planned chance of a decisive verdict is {_percent(ds['decisive'])}, "
                        f"and of a misleading one {_percent(ds['misleading'])}."
                    )
                    if ds["misleading"] >= OFTEN_MISLEADING:
                        overall += " That figure is cautious: it allows that a weak edge is nil, or a close pair tied."
                    self._publish(Outlook(remarks, overall))
            except WorkbenchError as error:
                self._publish(Outlook(remarks, str(error)))
        except Cancelled:
            pass


def _specificity(hypothesis: Hypothesis, log_share: float) -> str:
    exact = len(hypothesis.equalities)
    odds = f"1 in {factor_text(-log_share).removesuffix('.00').removesuffix('.0')} networks would fit"
    if not exact:
        return f"Specificity: {odds} it by chance."
    equalities = "an exact equality" if exact == 1 else f"{exact} exact equalities"
    return f"Specificity: {equalities}" + f", and {odds} the rest by chance" * bool(len(hypothesis.inequalities)) + "."


def _percent(chance: Any) -> str:
    """A simulation shows no certainty."""
    return "over 99%" if chance > 0.99 else "under 1%" if chance < 0.01 else f"{float(chance):.0%}"
