import pytest

import workbench as wb


def test_each_prior_gives_the_network_of_that_prior():
    sample = wb.datasets.phq9()
    result = wb.explore(sample, wb.Bayes(alternative="greater")).sensitivity([0.1, 0.5])
    tables = {sd: wb.explore(sample, wb.Bayes(sd, "greater")).to_frame() for sd in (0.1, 0.25, 0.5)}
    holds = (tables[0.1].status == tables[0.25].status) & (tables[0.25].status == tables[0.5].status)
    for sd, ours in result.to_frame().groupby("prior_sd"):
        assert ours.log_bf.tolist() == pytest.approx(tables[sd].log_bf.tolist())
        assert ours.status.tolist() == tables[sd].status.tolist()
        assert ours.holds.tolist() == holds.tolist()
    assert result.holds == holds.all()


def test_refusals():
    sample = wb.datasets.phq9()
    with pytest.raises(wb.WorkbenchError, match="no prior"):
        wb.explore(sample, wb.NHST()).sensitivity()
    for sds in ([], [2], "wide"):
        with pytest.raises(wb.WorkbenchError, match="prior_sd"):
            wb.explore(sample).sensitivity(sds)
