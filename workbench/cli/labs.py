"""``workbench labs``: the students' copies of the classroom labs."""

import argparse
from pathlib import Path
from typing import Any


def add_parser(commands: Any) -> None:
    parser = commands.add_parser(
        "labs",
        help="write the classroom labs into a folder",
        description="Write the students' copies of the four labs into a folder. A file that is there stays as it is.",
    )
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--solutions", action="store_true", help="the teacher's copies, with solutions and notes")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> int:
    from workbench.labs.handouts import hand_out

    written = hand_out(arguments.folder, solutions=arguments.solutions)
    for path in written:
        print(f"Wrote {path.name}")
    if not written:
        print("The folder has all the labs already. For a fresh copy of one, rename or delete it first.")
    return 0
