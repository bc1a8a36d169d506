import numpy as np
import pandas as pd

import workbench as wb
from tests.support import shared


def test_both_studies_at_full_size_match_the_authors_means():
    first = pd.read_csv(shared("reference/study1-probabilities.csv"))
    second = pd.read_csv(shared("reference/study2-probabilities.csv"))
    theirs = pd.concat([first.assign(study=1, edges=first.hypothesis_set + 3), second.assign(study=2, edges=5)])
    table = wb.experiments.confirmation_studies(progress=False).to_frame().merge(theirs)
    assert len(table) == 150
    scores = (table.probability - table.pmp1_mean) / np.sqrt((table.sd**2 + table.pmp1_sd**2) / 500)
    # One cell differs beyond sampling error; docs/confirming.md gives both values.
    apart = (table.prior_sd == 0.1) & (table.n == 100)
    assert scores[~apart].abs().max() < 3.6  # Bonferroni, 5%
    assert abs(scores[~apart].mean()) < 3 / np.sqrt(149)
    assert scores[~apart].std() < 1.2


def test_a_study_alone_gives_the_same_numbers_and_survives_saving(tmp_path):
    both = wb.experiments.confirmation_studies(n=[200, 400], trials=20)
    alone = wb.experiments.prior_specification(n=[400], trials=20)
    assert (
        alone.to_frame().probability.tolist() == both.to_frame().query("study == 2 and n == 400").probability.tolist()
    )
    both.save(tmp_path / "studies.nc")
    loaded = wb.load(tmp_path / "studies.nc")
    assert repr(loaded) == repr(both)
    assert len(loaded.plot().axes) == 3
