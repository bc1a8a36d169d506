"""The ``workbench`` command. Each subcommand is a module with ``add_parser``, and imports what it needs when run."""

import argparse
import sys
from collections.abc import Sequence

from workbench.cli import analyse, app, check, lab, labs
from workbench.errors import WorkbenchError

_COMMANDS = (lab, app, analyse, labs, check)


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    parser = argparse.ArgumentParser(
        prog="workbench",
        description="Explore, confirm and cross-validate partial-correlation networks. With no command, runs 'lab'.",
    )
    commands = parser.add_subparsers(title="commands", required=True)
    for command in _COMMANDS:
        command.add_parser(commands)
    if not words or (words[0].startswith("-") and words[0] not in ("-h", "--help")):
        words.insert(0, "lab")
    arguments, rest = parser.parse_known_args(words)
    if rest and "jupyter_options" not in arguments:
        parser.error(f"unrecognized arguments: {' '.join(rest)}")
    arguments.jupyter_options = rest
    try:
        return arguments.run(arguments)
    except (WorkbenchError, OSError) as error:
        print(f"workbench: {error}", file=sys.stderr)
        return 1
