import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import numpy as np
import pandas as pd
import pooch
import pytest

import workbench as wb
from tests.support import shared


@pytest.mark.parametrize(
    ("name", "n", "p", "communities"),
    [("bfi", 2800, 25, 5), ("mood", 3027, 20, 4), ("phq9", 5093, 9, 2), ("spi", 4000, 135, 27)],
)
def test_bundled_samples(name, n, p, communities):
    sample = getattr(wb.datasets, name)()
    assert (sample.n, len(sample.nodes), len(sample.communities)) == (n, p, communities)
    assert all(label != node for node, label in sample.labels.items())
    assert {"source", "credit", "licence"} <= wb.datasets.manifest()[name].keys()


def test_the_two_mood_forms_share_no_row():
    assert sorted([*wb.datasets.mood(1).frame.index, *wb.datasets.mood(2).frame.index]) == [
        *wb.datasets.mood().frame.index
    ]


def test_the_papers_data_equal_their_plain_copies():
    for number, n in enumerate([526, 365, 926, 965], start=1):
        expected = pd.read_csv(shared(f"data/ptsd_cor{number}.csv"), index_col=0)
        pd.testing.assert_frame_equal(wb.datasets.ptsd(number).correlation, expected)
        assert wb.datasets.ptsd(number).n == n
    pd.testing.assert_frame_equal(
        wb.datasets.anxiety_depression().source, pd.read_csv(shared("data/anxdep_cov.csv"), index_col=0)
    )
    for name in ("iri", "tas"):
        expected = pd.read_csv(shared(f"data/{name}.csv")).drop(columns="gender")
        np.testing.assert_array_equal(getattr(wb.datasets, name)().frame, expected)


@pytest.fixture
def publisher(tmp_path, monkeypatch):
    """An empty folder on a local server, in place of the real address of tas.rda."""
    folder = tmp_path / "served"
    folder.mkdir()
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/tas.rda"
        monkeypatch.setitem(wb.datasets.manifest()["downloads"]["tas.rda"], "url", url)
        monkeypatch.setattr(pooch, "os_cache", lambda name: tmp_path / name)
        monkeypatch.delenv("WORKBENCH_DATA")
        yield folder
        server.shutdown()


def test_a_file_is_downloaded_once(publisher):
    (publisher / "tas.rda").write_bytes(shared("data/published/tas.rda").read_bytes())
    assert wb.datasets.tas().n == 1925
    (publisher / "tas.rda").unlink()
    assert wb.datasets.tas().n == 1925


def test_a_missing_or_altered_file_is_refused(publisher, monkeypatch):
    with pytest.raises(wb.WorkbenchError, match="WORKBENCH_DATA"):
        wb.datasets.tas()
    (publisher / "tas.rda").write_bytes(b"altered")
    with pytest.raises(wb.WorkbenchError, match="Could not download"):
        wb.datasets.tas()
    monkeypatch.setenv("WORKBENCH_DATA", str(publisher))
    with pytest.raises(wb.WorkbenchError, match="not the published file"):
        wb.datasets.tas()
