"""Opening saved results and studies."""

from typing import Any

from workbench.results.files import KIND, FilePath, as_path, header, read
from workbench.results.kinds import rebuild


def load(path: FilePath, *, autosave: bool = True) -> Any:
    """Open a saved result or study. A study goes on saving itself to that file, unless ``autosave`` is False.

    Examples
    --------
    >>> from tempfile import TemporaryDirectory
    >>> network = wb.explore(wb.datasets.phq9())
    >>> with TemporaryDirectory() as folder:
    ...     network.save(Path(folder, "network.nc"))
    ...     wb.load(Path(folder, "network.nc")) == network
    True
    """
    path = as_path(path)
    if header(path)[KIND] == "study":
        from workbench.study.study import load_study

        return load_study(path, autosave)
    kind, tree = read(path)
    return rebuild(kind, tree.to_dataset())
