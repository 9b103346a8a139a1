import datacollect as dc
import pytest
from datacollect.notebook.clean.goal import Goal
from datacollect.notebook.clean.service import Cleaner
from datacollect.notebook.clean.session import CleaningReview


@pytest.fixture
def reviewed(tmp_path):
    def open_review(table, user="ada", **options):
        return CleaningReview(
            dc.clean(table, **options), "shops", "dc.clean(shops)", tmp_path, user
        )

    return open_review


@pytest.fixture
def opened(shops, reviewed):
    shops.loc[[0, 6], "city"] = ["Chicgao", "Chicagoo"]
    shops.loc[1, "plan"] = "unknown"
    review = reviewed(shops)
    service = Cleaner(review)
    return review, service, service.op_open()["at"]


def test_the_code_repeats_what_was_done_in_the_view(opened, shops):
    review, service, at = opened
    screen = service.op_decide(at, False, {"position": 0, "place": 1})
    assert [cell["state"] for cell in screen["cells"]] == ["rejected", "applied"]
    service.op_decide(at, True, {"tab": "suspects", "pattern": "plan: 'unknown' for a blank"})
    service.op_correct(at, 3, 1, 'it\'s "Austin"\n<b>')
    names = {"dc": dc, "shops": shops}
    exec(review.code, names)
    assert names["shops_clean"].equals(review.data)
    assert review.data["city"][[0, 3]].tolist() == ["Chicgao", 'it\'s "Austin"\n<b>']
    assert "<b>" not in service.drawing()


def test_undo_takes_back_a_correction(opened):
    review, service, at = opened
    before = review.data
    service.op_correct(at, 3, 4, "1.5")
    assert not service.op_undo(at)["canUndo"]
    assert review.data.equals(before) and "correct" not in review.code


def test_decisions_outlive_the_kernel_and_apply_only_to_the_same_table(opened, shops, reviewed):
    review, service, at = opened
    service.op_decide(at, False, {"position": 0, "place": 1})
    service.op_decide(at, True, {"tab": "suspects", "pattern": "plan: 'unknown' for a blank"})
    service.op_correct(at, 3, 4, "1.5")
    service.op_correct(at, 4, 4, "2.5")
    service.op_undo(at)
    again = reviewed(shops.copy())
    assert again.data.equals(review.data) and again.code == review.code
    assert again.data["city"][0] == "Chicgao" and again.data["sales"][3] == 1.5
    assert not reviewed(shops, user="li").can_undo
    for other in (shops[::-1], shops.replace({"unknown": "unknown "})):
        assert reviewed(other).data.equals(dc.clean(other).data)
    ruled = reviewed(shops, constraints="zip -> state")
    assert ruled.data["sales"][3] == 1.5 and ruled.data["plan"][1] == "unknown"
    again.undo()
    assert reviewed(shops).data["sales"].equals(shops["sales"])


def test_a_decision_that_cannot_be_saved_is_not_shown_as_made(opened, tmp_path):
    review, service, at = opened
    (tmp_path / "cleanings").touch()
    with pytest.raises(dc.StorageError):
        service.op_decide(at, False, {"position": 0, "place": 1})
    assert review.data["city"][0] == "Chicago" and not review.can_undo


@pytest.mark.parametrize("named", [(3, "sales"), "sales: corrected"])
def test_a_rejected_correction_stays_rejected(opened, shops, named):
    review = opened[0]
    review.correct((3, "sales"), "1.5")
    review.decide(False, named)
    review.correct((4, "sales"), "2.5")
    assert review.data["sales"][3:5].tolist() == [shops["sales"][3], 2.5]


def test_a_stopped_correction_changes_nothing(opened, monkeypatch):
    monkeypatch.setattr("datacollect.notebook.work._REPORT_SECONDS", -1)
    review, service, at = opened
    service.outlet = lambda _progress: service.op_stop()
    assert not service.op_correct(at, 3, 4, "1.5")["canUndo"]
    assert review.data["sales"][3] != 1.5


def test_the_table_shows_cleaned_cells_beside_the_old(opened):
    _, service, _ = opened
    row = service.op_show({"tab": "table", "pattern": None, "page": 0})["rows"][0]
    assert (row["old"][1], row["new"][1]) == ("Chicgao", "Chicago")
    assert service.op_show({"tab": "table", "pattern": None, "page": 99})["at"]["page"] == 23


def test_with_a_target_suspects_are_ranked_and_the_gain_is_measured(shops, reviewed):
    shops["large"] = shops["sales"] > 500
    shops.loc[1, "plan"], shops.loc[2, "sales"] = "unknown", 98765.0
    shops.loc[2, "large"] = False
    goal = Goal("large", lambda: dc.try_cleaning(shops, "large"), "")
    service = Cleaner(reviewed(shops), goal)
    screen = service.op_open()
    assert [(cell["column"], cell["new"]) for cell in screen["cells"]] == [
        ("sales", None),
        ("plan", ""),
    ]
    screen = service.op_decide(screen["at"], False, {"position": 2, "place": 4})
    assert [cell["column"] for cell in screen["cells"]] == ["plan"]
    outcome = service.op_measure(screen["at"])["goal"]["outcome"]
    assert outcome["repairs"][0].items() >= {"name": "as is", "gain": 0}.items()
