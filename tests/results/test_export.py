import csv

import networkx as nx
import openpyxl
import pandas as pd
import pytest

import workbench as wb
from tests.support import complete

NAMES = ["=1+1", "+A1", "@SUM(A1)", "-2+3", "<é>&$x^$"]
NETWORK = wb.explore(complete("phq9").iloc[:, :5].set_axis(NAMES, axis="columns"))


def test_csv_has_the_numbers_and_no_formula(tmp_path):
    NETWORK.export(tmp_path / "n.csv")
    table = pd.read_csv(tmp_path / "n.csv")
    pd.testing.assert_frame_equal(table.iloc[:, 2:], NETWORK.to_frame().iloc[:, 2:], rtol=1e-12, atol=0)
    with (tmp_path / "n.csv").open(encoding="utf-8-sig", newline="") as file:
        names = {name for row in list(csv.reader(file))[1:] for name in row[:2]}
    assert names == {*(f"'{name}" for name in NAMES[:4]), NAMES[4]}


def test_excel_has_every_number_and_no_formula(tmp_path):
    NETWORK.export(tmp_path / "n.xlsx")
    book = openpyxl.load_workbook(tmp_path / "n.xlsx")
    assert not any(cell.data_type == "f" for sheet in book for row in sheet.rows for cell in row)
    table, pairs, nodes, settings = pd.read_excel(tmp_path / "n.xlsx", sheet_name=None, engine="openpyxl").values()
    pd.testing.assert_frame_equal(table, NETWORK.to_frame(), check_dtype=False)
    assert pairs["precision"].to_numpy() == pytest.approx(NETWORK.ds["precision"].values.ravel())
    assert nodes["node"].tolist() == NAMES
    assert NETWORK.ds.attrs["method"] in settings["value"].tolist()


def test_graphml_gives_back_the_network(tmp_path):
    NETWORK.export(tmp_path / "n.graphml")
    graph, expected = nx.read_graphml(tmp_path / "n.graphml"), NETWORK.to_networkx()
    assert list(graph.nodes(data=True)) == list(expected.nodes(data=True))
    assert list(graph.edges(data=True)) == list(expected.edges(data=True))


@pytest.mark.parametrize(("ending", "start"), [(".svg", b"<?xml"), (".pdf", b"%PDF"), (".PNG", b"\x89PNG")])
def test_figures(tmp_path, ending, start):
    NETWORK.export(tmp_path / f"n{ending}", show="both")
    assert (tmp_path / f"n{ending}").read_bytes().startswith(start)


def test_refusals_write_nothing(tmp_path):
    for result, name, options in [
        (NETWORK, "n.xls", {}),
        (NETWORK, "n.csv", {"show": "both"}),
        (wb.centrality(NETWORK), "c.graphml", {}),
    ]:
        with pytest.raises(wb.WorkbenchError):
            result.export(tmp_path / name, **options)
    assert not list(tmp_path.iterdir())
