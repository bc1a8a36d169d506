"""The syntax of hypotheses: text in, chains of comparisons out."""

import functools
import operator
import re
from collections.abc import Callable
from typing import Any

from lark import Lark, Token, Transformer_NonRecursive, UnexpectedInput, v_args
from lark.exceptions import VisitError

from workbench.errors import WorkbenchError
from workbench.hypotheses.hypothesis import BARE_NAME, MOST_EDGES
from workbench.hypotheses.terms import Chain, Edge, Term

_QUOTED = r"`(?:[^`]|``)*+`"
_NODE = rf"(?:[\w.]++|{_QUOTED})++"
_DASHES = "(?:--|[–—])"  # a word processor turns two hyphens into one dash

_GRAMMAR = rf"""
    start: hypothesis? (_BREAK hypothesis?)*
    hypothesis: [NAME] chain ("&" chain)*
    chain: tier (OPERATOR tier)+
    tier: sum | "(" sum ("," sum)+ ")"
    sum: product (SIGN product)*
    product: factor (TIMES factor)*
    ?factor: atom | SIGN atom -> signed
    ?atom: EDGE -> edge | NUMBER -> number | "(" sum ")"

    NAME.3: /(?:{BARE_NAME}|{_QUOTED})[ \t]*:/
    EDGE.2: /{_NODE}[ \t]*+{_DASHES}[ \t]*+{_NODE}/
    NUMBER: /(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?(?![\w.])/
    OPERATOR: /[<>]|==?/
    SIGN: /[-+−]/
    TIMES: /[*\/]/
    // A line that starts with an operator, or follows one, carries on from the line before.
    _BREAK.2: /;|[\r\n]\s*+(?![&<>=,)+])/
    %ignore /[^\S\r\n]+/
    %ignore /[\r\n]\s*/
"""

# Takes the two sides of an edge as they were written, backticks and all.
EdgeMaker = Callable[[str, str], Edge]


@functools.cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", maybe_placeholders=True)


def unquoted(written: str) -> str:
    return re.sub(_QUOTED, lambda match: match[0][1:-1].replace("``", "`"), written)


def splits_at_dots(written: str) -> list[tuple[str, str]]:
    """Every way to read ``a.b.c`` as a group and a node. A dot within backticks divides nothing."""
    dots = [match.start() for match in re.finditer(rf"{_QUOTED}|\.", written) if match[0] == "."]
    return [(unquoted(written[:dot]), written[dot + 1 :]) for dot in dots[:20]]


def read_chains(text: str, make_edge: EdgeMaker) -> list[tuple[str | None, list[Chain]]]:
    """Each hypothesis in the text, with its name if it has one."""
    try:
        return _Builder(text, make_edge).transform(_parser().parse(text))
    except UnexpectedInput as error:
        token = getattr(error, "token", None)
        place = len(text.rstrip()) if token is not None and token.type == "$END" else error.pos_in_stream or 0
        raise _pointing(text, place, _advice(text, place)) from None
    except VisitError as error:
        raise error.orig_exc from None


def _advice(text: str, place: int) -> str:
    before, after = text[:place].rstrip(), text[place:]
    if after.startswith(("≥", "≤")) or (after.startswith("=") and before.endswith((">", "<"))):
        return "Write > or < alone: allowing equality changes no Bayes factor."
    if text.count("`") % 2:
        return "A backtick is not closed."
    if text.count("(") != text.count(")"):
        return "The brackets do not match."
    if not after.strip() or after[0] in ";\r\n":
        return "The hypothesis stops too soon. Compare edges with >, < or =, as in A--B > C--D > 0."
    if after[0] == ",":
        return "Put a group in brackets, as in (A--B, A--C) > 0, and write decimals with a point."
    return (
        "An edge is two nodes joined by --, and edges are compared with >, < or =. Join constraints with &, "
        "and put a name with spaces or symbols in backticks, as in `sleep loss`--worry > 0."
    )


def _pointing(text: str, place: int, advice: str) -> WorkbenchError:
    start = text.rfind("\n", 0, place) + 1
    shown = max(start, place - 60)
    line = re.sub(r"\s", " ", text[shown : place + 30].split("\n")[0])
    row = text.count("\n", 0, place) + 1
    return WorkbenchError(
        f"Cannot read the hypothesis at line {row}, column {place - start + 1}:\n"
        f"    {line}\n    {' ' * (place - shown)}^\n{advice}"
    )


@v_args(inline=True)
class _Builder(Transformer_NonRecursive[Token, Any]):
    def __init__(self, text: str, make_edge: EdgeMaker) -> None:
        super().__init__(visit_tokens=False)
        self._text, self._make_edge = text, make_edge
        self._edges: set[Edge] = set()

    def start(self, *hypotheses: Any) -> list[Any]:
        return list(hypotheses)

    def hypothesis(self, name: Token | None, *chains: Chain) -> tuple[str | None, list[Chain]]:
        return None if name is None else unquoted(name[:-1].rstrip()), list(chains)

    def chain(self, *parts: Any) -> Chain:
        return Chain(parts[::2], tuple(sign[0] for sign in parts[1::2]))

    def tier(self, *terms: Term) -> tuple[Term, ...]:
        return terms

    def sum(self, first: Term, *rest: Any) -> Term:
        return functools.reduce(operator.add, map(self.signed, rest[::2], rest[1::2]), first)

    def product(self, left: Term, *rest: Any) -> Term:
        for sign, right in zip(rest[::2], rest[1::2], strict=True):
            if sign == "*" and not left.weights:
                left = right * left.constant
            elif right.weights or (sign == "/" and right.constant == 0):
                raise _pointing(self._text, sign.start_pos, "Multiply or divide an edge only by a number other than 0.")
            else:
                left *= right.constant if sign == "*" else 1 / right.constant
        return left

    def signed(self, sign: Token, term: Term) -> Term:
        return term if sign == "+" else term * -1

    def number(self, token: Token) -> Term:
        return Term(constant=float(token))

    def edge(self, token: Token) -> Term:
        edge = self._make_edge(*re.findall(_NODE, token))
        self._edges.add(edge)
        check_edge_count(len(self._edges))
        return Term(((edge, 1.0),))


def check_edge_count(count: int) -> None:
    if count > MOST_EDGES:
        raise WorkbenchError(
            f"These hypotheses name more than {MOST_EDGES} edges, which is the limit. Test a smaller part."
        )
