import numpy as np
import pytest

from workbench.errors import WorkbenchError
from workbench.validate import check_integer, check_number, listing


def test_listing():
    assert [listing("abc"[:k]) for k in (1, 2, 3)] == ["'a'", "'a' and 'b'", "'a', 'b' and 'c'"]
    assert listing(range(9), most=2) == "0, 1 and 7 more"


@pytest.mark.parametrize("value", [True, "1", None, np.nan, np.inf, [1]])
@pytest.mark.parametrize("check", [check_integer, check_number])
def test_what_is_not_a_number_is_refused(check, value):
    with pytest.raises(WorkbenchError, match="size must be"):
        check("size", value)
