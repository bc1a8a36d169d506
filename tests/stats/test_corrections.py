import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import false_discovery_control

from workbench.stats.corrections import adjust

p_values = st.lists(st.floats(0, 1), min_size=1, max_size=30).map(np.array)


@given(p_values)
def test_fdr_matches_scipy(p):
    np.testing.assert_allclose(adjust(p, "fdr"), false_discovery_control(p), atol=1e-12)


@given(p_values, st.floats(0.001, 0.5))
def test_holm_rejects_what_the_stepwise_rule_rejects(p, alpha):
    rejected = np.zeros(len(p), dtype=bool)
    for step, test in enumerate(np.argsort(p)):
        if p[test] * (len(p) - step) >= alpha:
            break
        rejected[test] = True
    assert ((adjust(p, "holm") < alpha) == rejected).all()
    assert (adjust(p, "holm") <= adjust(p, "bonferroni")).all()
