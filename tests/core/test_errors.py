from functools import partial

import numpy as np
import pytest
from datacollect.core.errors import InputError, require_between, require_positive, require_share

CHECKS = [partial(require_between, low=0), require_positive, require_share]


@pytest.mark.parametrize("check", CHECKS)
def test_an_option_takes_any_real_number_and_nothing_else(check):
    check("rate", np.float32(0.5))
    for value in (-1, np.nan, np.inf, True, "0.5", None, [0.5]):
        with pytest.raises(InputError, match=r"rate=.* is out of range\. Pass a number"):
            check("rate", value)


def test_only_a_closed_range_takes_its_ends():
    for end in (0, 1):
        require_between("rate", end, 0, 1)
        with pytest.raises(InputError, match="between 0 and 1"):
            require_share("rate", end)
    require_positive("rate", 1, most=1)
    with pytest.raises(InputError, match="above 0, up to 1"):
        require_positive("rate", 0, most=1)
