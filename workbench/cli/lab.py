"""``workbench lab``: the tutorials in JupyterLab."""

import argparse
import os
import shutil
from pathlib import Path
from typing import Any

from workbench.resources import NOTEBOOKS

FIRST_TUTORIAL = "tutorials/01-the-whole-workflow.ipynb"


def add_parser(commands: Any) -> None:
    parser = commands.add_parser(
        "lab",
        help="open the first tutorial in JupyterLab",
        description="Copy the notebooks to a working folder and open the first. Other options go to Jupyter.",
        allow_abbrev=False,
    )
    parser.add_argument("--folder", type=Path, default=Path("workbench-notebooks"), help="default: %(default)s")
    parser.set_defaults(run=run, jupyter_options=[])


def copy_notebooks(folder: Path) -> None:
    """Add the notebooks that ``folder`` lacks. One that is there may hold the user's work, so it stays."""
    for source in [*NOTEBOOKS.glob("tutorials/*"), *NOTEBOOKS.glob("papers/*")]:
        target = folder / source.relative_to(NOTEBOOKS)
        if source.is_file() and not target.exists():
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, target)


def run(arguments: argparse.Namespace) -> int:
    from jupyterlab.labapp import LabApp

    copy_notebooks(arguments.folder)
    options = [f"--ServerApp.root_dir={arguments.folder.resolve()}", f"--LabApp.default_url=/lab/tree/{FIRST_TUTORIAL}"]
    if hasattr(os, "geteuid") and os.geteuid() == 0 and "--allow-root" not in arguments.jupyter_options:
        options.append("--allow-root")
    LabApp.launch_instance([*options, *arguments.jupyter_options])
    return 0
