"""Time the package: ``python -m tests.benchmarks [PART ...]``. docs/performance.md has the results."""

import argparse
import os
import shutil

from tests.benchmarks import calls, growth, peers, repaint, starts
from tests.support import SHARED
from workbench.jobs import one_thread

PARTS = {
    "peers": "beside qgraph, lavaan and scikit-learn",
    "calls": "every public call and panel action",
    "growth": "from 9 to 300 items, and from 100 to 1,000,000 rows",
    "starts": "first calls and commands, each in a new Python",
    "repaint": "from click to repaint, in JupyterLab",
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help="; ".join(f"{name}: {what}" for name, what in PARTS.items()))
    parser.add_argument("--only", default="", metavar="WORD", help="run only the calls whose name has this")
    parser.add_argument("--long", action="store_true", help="also run the calls that take many seconds")
    parser.add_argument("--rscript", default=shutil.which("Rscript"), help="an Rscript that has qgraph and lavaan")
    arguments = parser.parse_args()
    parts = arguments.parts or (["calls"] if arguments.only else list(PARTS))
    if not PARTS.keys() >= set(parts):
        parser.error(f"the parts are {', '.join(PARTS)}")
    if "peers" in parts and arguments.rscript is None:
        parser.error("the peers need R. Give --rscript, or name the other parts")
    os.environ.setdefault("WORKBENCH_DATA", str(SHARED / "data" / "published"))
    run = {
        "peers": lambda: peers.main(arguments.rscript),
        "calls": lambda: calls.main(arguments.only, arguments.long),
        "growth": growth.main,
        "starts": starts.main,
        "repaint": repaint.main,
    }
    with one_thread():
        for part in parts:
            run[part]()


if __name__ == "__main__":
    main()
