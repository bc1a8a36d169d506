"""Methods, schemes and remedies in the words of the controls, for users who do not read Python."""

import re
from dataclasses import asdict

from workbench.networks.method import Method
from workbench.panels.method_controls import METHODS, SETTINGS
from workbench.panels.scheme_controls import SCHEMES
from workbench.prediction.schemes import Holdout, KFold, Scheme

_NAMES = {kind.__name__: words for kind, words in METHODS.items()} | {
    kind.__name__: words for words, kind in SCHEMES.items()
}


def plain(message: str) -> str:
    """A message without the code for what a control does."""
    message = re.sub(rf"wb\.({'|'.join(_NAMES)})\(\)", lambda found: f"“{_NAMES[found[1]]}”", message)
    message = message.replace("in missing_codes=.", "under Options, as Also missing.")
    return re.sub(r",? with items=(?=\.)| If [^.]* check_coding=False\.", "", message)


def method_words(method: Method) -> str:
    if type(method) not in METHODS:
        return repr(method)
    settings = []
    for name, value in asdict(method).items():
        label, _, options = SETTINGS[name]
        choices = {option[1]: option[0].lower() for option in options if isinstance(option, tuple)}
        settings.append(f"{label}: {choices[value] if choices else format(value, 'g')}.")
    return " ".join([f"Method: {METHODS[type(method)]}.", *settings])


def scheme_words(scheme: Scheme) -> str:
    if isinstance(scheme, Holdout):
        return f"{scheme.repeats:,} holdouts of {scheme.test:,} rows"
    return f"{scheme.k:,} folds" if isinstance(scheme, KFold) else "leaving one out"
