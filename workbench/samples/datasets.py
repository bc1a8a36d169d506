"""Example data: four bundled samples, and the papers' own data, which are downloaded on first use."""

import os
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd

from workbench.errors import WorkbenchError
from workbench.resources import DATA
from workbench.samples.code import call_code
from workbench.samples.sample import Sample
from workbench.validate import check_integer

BUNDLED = ("bfi", "mood", "phq9", "spi")


@cache
def manifest() -> dict[str, Any]:
    """Each data set's title, source, credit, licence, communities and item wording."""
    return tomllib.loads((DATA / "manifest.toml").read_text(encoding="utf-8"))


def bfi() -> Sample:
    """2,800 people's answers to 25 Big Five items, with gender, education and age.

    From Revelle, Wilt & Rosenthal (2010); items from Goldberg (1999).

    Examples
    --------
    >>> wb.datasets.bfi().n
    2800
    """
    return _from_rows("bfi", pd.read_csv(DATA / "bfi.csv"))


def mood(form: int | None = None) -> Sample:
    """3,032 people's ratings of 20 mood adjectives, from Revelle & Anderson (1998).

    Forms 1 and 2 come from separate studies, so ``mood(1)`` and ``mood(2)`` are independent samples.
    The communities are model-labelled.

    Examples
    --------
    >>> wb.datasets.mood(1).n
    1216
    """
    frame = pd.read_csv(DATA / "mood.csv")
    if form is None:
        return _from_rows("mood", frame)
    return _from_rows("mood", frame[frame["form"] == check_integer("form", form, 1, 2)], form)


def phq9() -> Sample:
    """About 5,090 adults' heavily skewed PHQ-9 answers, with gender and age, from NHANES 2017-2018.

    The communities are model-labelled.

    Examples
    --------
    >>> wb.datasets.phq9().n
    5093
    """
    return _from_rows("phq9", pd.read_csv(DATA / "phq9.csv"))


def spi() -> Sample:
    """4,000 people's answers to 135 personality items in 27 facets, from Condon (2017).

    Examples
    --------
    >>> len(wb.datasets.spi().nodes)
    135
    """
    return _from_rows("spi", pd.read_csv(DATA / "spi.csv"))


def ptsd(sample: int) -> Sample:
    """The correlations of 16 PTSD symptoms in sample 1, 2, 3 or 4 of Fried et al. (2018). Downloaded."""
    number = check_integer("sample", sample, 1, 4)
    return _from_matrix("ptsd", _read_rda(f"ptsd_cor{number}"), manifest()["ptsd"]["n"][number - 1], number)


def anxiety_depression() -> Sample:
    """The covariances of 16 depression and anxiety symptoms, from Beard et al. (2016). Downloaded."""
    matrix = pd.read_csv(_fetch("00-cov-anxdep.csv"), index_col=0)
    return _from_matrix("anxiety_depression", matrix, manifest()["anxiety_depression"]["n"])


def iri() -> Sample:
    """1,973 people's answers to the Interpersonal Reactivity Index, from Briganti et al. (2018). Downloaded."""
    return _from_rows("iri", _read_rda("iri"))


def tas() -> Sample:
    """1,925 people's answers to the Toronto Alexithymia Scale, from Briganti & Linkowski (2019). Downloaded."""
    return _from_rows("tas", _read_rda("tas"))


def _from_rows(name: str, frame: pd.DataFrame, *arguments: int) -> Sample:
    entry = manifest()[name]
    members = {item for items in entry["communities"].values() for item in items}
    items = [str(column) for column in frame.columns if column in members]
    sample = Sample(frame, items, entry["communities"], labels=entry.get("labels"))
    sample.origin = call_code(f"wb.datasets.{name}", *arguments)
    return sample


def _from_matrix(name: str, matrix: pd.DataFrame, n: int, *arguments: int) -> Sample:
    entry = manifest()[name]
    named = pd.DataFrame(matrix.to_numpy(), columns=list(entry["labels"]))
    sample = Sample.from_matrix(named, n, entry["communities"], labels=entry["labels"])
    sample.origin = call_code(f"wb.datasets.{name}", *arguments)
    return sample


def _read_rda(name: str) -> pd.DataFrame:
    import rdata

    return rdata.read_rda(_fetch(f"{name}.rda"), default_encoding="utf-8")[name]


def _fetch(name: str) -> Path:
    import pooch

    download = manifest()["downloads"][name]
    folder = os.environ.get("WORKBENCH_DATA")
    if folder and (local := Path(folder, name)).is_file():
        if f"sha256:{pooch.file_hash(str(local))}" != download["hash"]:
            raise WorkbenchError(f"{local} is not the published file. Replace it with {download['url']}.")
        return local
    try:
        return Path(pooch.retrieve(download["url"], download["hash"], name, pooch.os_cache("ggm-workbench")))
    except (OSError, ValueError) as error:
        raise WorkbenchError(
            f"Could not download {name} ({type(error).__name__}). Check the connection, or save {download['url']} "
            "in a folder and name that folder in the environment variable WORKBENCH_DATA."
        ) from error
