import datacollect as dc
import numpy as np
import pandas as pd
import pytest


@pytest.mark.parametrize(("seed", "overlap"), [(2, 0.8), (1, 1.2), (3, 2)])
def test_right_labels_on_rows_chosen_for_doubt_are_not_called_wrong(here, seed, overlap):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.normal(size=(3000, 6)))
    truth = frame[0] + frame[1] + rng.normal(0, overlap, len(frame)) > 0
    task = dc.Task(frame, "y", classes=[False, True])
    for _ in range(4):
        task.label(truth[task.next(40, check=0.15)])
    advice = task.advise()
    assert "relabel" not in advice.steps["action"].tolist()
    assert not any("look wrong" in note for note in advice.notes)
