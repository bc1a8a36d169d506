"""A card for each rival hypothesis. The current one shows its tiers, to be rearranged."""

from collections.abc import Callable
from typing import Any

import anywidget
import traitlets

from workbench.hypotheses.terms import Chain, Edge, Term
from workbench.networks.network import Network
from workbench.panels import arranging
from workbench.panels.assets import asset, module
from workbench.panels.draft import Draft
from workbench.panels.table import decimals


class Cards(anywidget.AnyWidget):
    """Shows a draft. What the user asks for goes to ``on_request``, as the arguments of ``perform``."""

    _esm = module("cards.js")
    _css = asset("theme.css", "cards.css")

    shown = traitlets.Dict().tag(sync=True)
    # Apart from the rest, so that a late number does not redraw a control that is in use.
    remarks: Any = traitlets.List().tag(sync=True)

    def __init__(self, on_request: Callable[..., object]) -> None:
        super().__init__()
        self.on_msg(lambda _, request, __: on_request(*request))

    def show(self, draft: Draft, network: Network | None) -> None:
        sentences = {hypothesis.name: hypothesis.sentence for hypothesis in draft.hypotheses}
        rivals = [
            {"name": sketch.name, "words": sentences.get(sketch.name) or "; ".join(map(Chain.sentence, sketch.chains))}
            for sketch in draft.version.sketches
        ]
        chains = [_chain(chain, network) for chain in draft.sketch.chains]
        self.shown = {
            "rivals": rivals,
            "current": draft.version.current,
            "chains": chains,
            "stale": not draft.version.in_step,
        }


def _chain(chain: Chain, network: Network | None) -> dict[str, Any]:
    tiers = [
        {
            "terms": [_term(term, network) for term in tier],
            "bound": arranging.is_bound(tier),
            "up": arranging.next_slot(chain, t, -1),
            "down": arranging.next_slot(chain, t, 1),
        }
        for t, tier in enumerate(chain.tiers)
    ]
    return {"tiers": tiers, "operators": chain.operators}


def _term(term: Term, network: Network | None) -> dict[str, Any]:
    if not term.weights:
        return {"constant": term.constant}
    edge = term.edge
    if edge is None or edge.group is not None or network is None or not set(edge) <= set(network.nodes):
        return {"text": str(term).replace("--", "–")}
    ds, ends = network.ds, tuple(map(network.nodes.index, edge))
    wording = " – ".join(ds["label"].values[list(ends)].tolist())
    return {"text": "–".join(edge), "seen": decimals(ds["partial"].values[ends]), "wording": wording}


def perform(draft: Draft, action: str, *arguments: Any) -> None:
    """Do to the draft what a card asks for."""
    chains = draft.sketch.chains
    place: Any = tuple(arguments[0]) if arguments and isinstance(arguments[0], list | tuple) else None
    match action, arguments:
        case "select", (at,):
            draft.select(at)
        case "rename", (name,):
            draft.rename(name)
        case "copy", ():
            draft.add(chains)
        case "delete", ():
            draft.remove()
        case "relate", (chain, link, operator):
            draft.arrange(arranging.relate(chains, chain, link, operator))
        case "drop", (_, chain, slot):
            draft.arrange(arranging.drop(chains, place, chain, slot))
        case "bound", (_, value):
            draft.arrange(arranging.bound(chains, place, value))
        case "expect", (_, "negated"):
            draft.arrange(arranging.put(chains, place, arranging.term_at(chains, place) * -1))
        case "expect", (_, expectation):
            rest = arranging.without(chains, lambda at, _: at == place)
            draft.arrange(arranging.expect(rest, arranging.term_at(chains, place), expectation))
        case "remove", (_,):
            draft.arrange(arranging.without(chains, lambda at, _: at == place))


def marks(chains: arranging.Chains) -> dict[Edge, str]:
    """A badge for each edge: the number of its tier where there is an order, or else its relation to the bound."""
    found: dict[Edge, str] = {}
    for chain in chains:
        tiers = [tier for tier in chain.tiers if not arranging.is_bound(tier)]
        against_zero = chain.tiers[1:] == ((Term(),),)
        alone = {">": "+", "<": "−", "=": "0"}[chain.operators[0]] if against_zero else ""
        for number, tier in enumerate(tiers, start=1):
            found |= {edge: str(number) if len(tiers) > 1 else alone for term in tier for edge, _ in term.weights}
    return found
