"""Run notebooks again and save their outputs in place: ``python scripts/run_notebooks.py [WORD ...]``.

With words, only those whose path holds one. Afterwards read the outputs, and mend any prose that no longer agrees.
"""

import base64
import shutil
import sys
import tempfile
from io import BytesIO
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from PIL import Image

NOTEBOOKS = Path(__file__).resolve().parents[1] / "notebooks"
METADATA = {
    "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"},
    "language_info": {"name": "python"},
}


def smaller(picture):
    """The same PNG with a palette, at about a third of the size."""
    image, file = Image.open(BytesIO(base64.b64decode(picture))).convert("RGB"), BytesIO()
    image.quantize(256, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE).save(file, "png", optimize=True)
    return base64.b64encode(file.getvalue()).decode()


def tidy(cell):
    """Drop progress bars, and what only a live kernel could show."""
    for output in cell.outputs:
        if output.get("name") == "stderr" and "Warning" in output.text:
            raise SystemExit(f"A cell warns:\n{cell.source}\n{output.text}")
        data = output.get("data", {})
        data.pop("application/vnd.jupyter.widget-view+json", None)
        if "image/png" in data:
            data["image/png"] = smaller(data["image/png"])
    cell.outputs = [output for output in cell.outputs if output.get("name") != "stderr"]


def run(path):
    notebook = nbformat.read(path, as_version=4)
    # In a copy of its folder, so that the files that it writes are not left behind.
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(path.parent, folder, dirs_exist_ok=True)
        options = {"record_timing": False, "store_widget_state": False, "coalesce_streams": True}
        NotebookClient(notebook, resources={"metadata": {"path": folder}}, **options).execute()
    for cell in notebook.cells:
        if cell.cell_type == "code":
            tidy(cell)
    notebook.metadata = nbformat.from_dict(METADATA)
    path.write_text(nbformat.writes(notebook) + "\n", encoding="utf-8", newline="\n")


if __name__ == "__main__":
    for path in sorted(NOTEBOOKS.glob("*/*.ipynb")):
        name = path.relative_to(NOTEBOOKS).as_posix()
        if any(word in name for word in sys.argv[1:] or [""]):
            run(path)
            print(f"{name}: {path.stat().st_size // 1000} kB", flush=True)
