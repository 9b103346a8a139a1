"""Batches out and results back. The results are laid out as each platform's manual shows them."""

import csv
import html
import json
from xml.etree import ElementTree

import datacollect as dc
import numpy as np
import pandas as pd
import pytest
from datacollect.labeling.crowd.platforms.files import read_answers
from datacollect.labeling.crowd.platforms.questions import inert, revived
from hypothesis import given, settings
from hypothesis import strategies as st

ODD = ['=HYPERLINK("x")', "<script>a()</script>", "${dc_key} {{ 1 }}", "é 🙂,\n;", "-1", " 007 "]
TEXTS = [*ODD, *(f"note {i} on {'cats' if i % 2 else 'money'}" for i in range(114))]
CLASSES = ["cat's <b>", "$5"]


@pytest.fixture
def task(here):
    return dc.Task(pd.DataFrame({"text": TEXTS}), "topic", classes=CLASSES, encoder="tfidf")


def said(text):
    return CLASSES["cats" not in text]


def mturk(folder, workers=("A1", "A2")):
    lines = [
        {
            "HITId": row["dc_key"],
            "WorkerId": worker,
            "AssignmentStatus": "Submitted",
            "SubmitTime": "Wed Jan 03 10:12:13 PST 2024",
            **{f"Input.{name}": cell for name, cell in row.items()},
            "Answer.label.label": said(html.unescape(row["text"])),
            "Approve": "",
            "Reject": "",
        }
        for row in csv.DictReader((folder / "input.csv").read_text().splitlines())
        for worker in workers
    ]
    pd.DataFrame(lines).to_csv(folder / "results.csv", index=False)
    return folder / "results.csv"


def ground_truth(folder):
    job, lines = folder / "job", []
    for place, line in enumerate((folder / "input.manifest").read_text().splitlines()):
        row = json.loads(line)
        label = said(row["source"])
        about = {"class-name": label, "job-name": "job", "human-annotated": "yes"}
        lines.append(json.dumps(row | {"y": CLASSES.index(label), "y-metadata": about}))
        content = {"answerContent": {"crowd-classifier": {"label": label}}}
        answers = [
            {"workerId": w, "submissionTime": "2024-01-03T10:00:00Z", **content} for w in "ab"
        ]
        responses = job / f"annotations/worker-response/iteration-1/{place}"
        responses.mkdir(parents=True)
        (responses / "2024-01-03.json").write_text(json.dumps({"answers": answers}))
    (job / "manifests/output").mkdir(parents=True)
    (job / "manifests/output/output.manifest").write_text("\n".join(lines))
    return job


def label_studio(folder):
    tasks = json.loads((folder / "tasks.json").read_text())
    for one in tasks:
        value = {"choices": [said(one["data"]["text"])]}
        result = [{"from_name": "label", "to_name": "text", "type": "choices", "value": value}]
        one["annotations"] = [{"completed_by": who, "result": result} for who in (1, {"id": 2})]
        one["annotations"].append({"completed_by": 3, "was_cancelled": True, "result": []})
    (folder / "export.json").write_text(json.dumps(tasks))
    return folder / "export.json"


@pytest.mark.parametrize("platform", [mturk, ground_truth, label_studio])
def test_a_round_trip_keeps_every_cell_and_counts_once(platform, task, here):
    task.write_batch("b", platform.__name__, rows=range(10))
    results = platform(here / "b")
    assert [task.read_results(results), task.read_results(results)] == [20, 0]
    assert task.answers.groupby("task")["label"].agg(list).tolist() == [
        [said(text)] * 2 for text in TEXTS[:10]
    ]
    assert read_answers(results)["text"].unique().tolist() == TEXTS[:10]


@pytest.mark.parametrize("order", [1, -1])
def test_a_job_is_no_extra_worker_beside_its_own_workers(task, here, order):
    task.write_batch("b", "ground_truth", rows=range(10))
    job, bare = ground_truth(here / "b"), here / "output.manifest"
    bare.write_bytes((job / "manifests/output/output.manifest").read_bytes())
    for path in [bare, job][::order] * 2:
        task.read_results(path)
    assert task.answers["worker"].value_counts().to_dict() == {"a": 10, "b": 10}


def test_users_text_stays_text_in_the_files(task, here):
    task.settle([50], "$5", "<img src=x onerror=a()> costs ${text}")
    for platform in ("mturk", "ground_truth", "label_studio"):
        task.write_batch(platform, platform, rows=range(6))
    cells = [
        c for row in csv.reader((here / "mturk/input.csv").read_text().splitlines()) for c in row
    ]
    assert not any(c.startswith(tuple("=+-@")) or "<" in c or "$" in c for c in cells)
    assert all(map(str.isascii, cells))
    for page in ("mturk/layout.html", "ground_truth/template.liquid.html"):
        source = (here / page).read_text()
        assert "<b>" not in source and "<img" not in source and "costs ${" not in source
        assert json.loads(html.unescape(source.split('categories="')[1].split('"')[0])) == CLASSES
    config = ElementTree.parse(here / "label_studio/config.xml")
    assert [c.get("alias", c.get("value")) for c in config.iter("Choice")] == CLASSES
    assert [e.get("value") for e in config.iter() if "$" in e.get("value", "")] == ["$text"]


@settings(max_examples=200, derandomize=True)
@given(st.text())
def test_inert_text_comes_back_unchanged(text):
    assert revived(inert(text)) == text


@pytest.mark.parametrize(
    ("column", "value", "message"),
    [
        ("Answer.label.label", "bird", "Line 5: Unknown class 'bird'"),
        ("WorkerId", "A9", "Line 5: the worker 'A9' is unknown"),
        ("Input.dc_key", "k12", "Line 5: 'k12' is no row"),
        ("Answer.mood", "fine", "header line has the unknown column 'Answer.mood'"),
    ],
)
def test_what_is_unknown_is_named_and_nothing_is_imported(column, value, message, task, here):
    task.write_batch("b", n=5)
    table = pd.read_csv(path := mturk(here / "b"))
    table.loc[3, column] = value
    table.to_csv(path, index=False)
    with pytest.raises(dc.InputError, match=message):
        task.read_results(path, workers=["A1", "A2"])
    assert task.answers.empty


def test_results_saved_by_a_spreadsheet_read_alike_without_the_rejected(task, here):
    task.write_batch("b", rows=range(10, 15))
    table = pd.read_csv(path := mturk(here / "b"))
    table.loc[0, "AssignmentStatus"] = "Rejected"
    answers = table.pop("Answer.label.label").str.upper()
    table["Answer.taskAnswers"] = [json.dumps([{"label": {"label": a}}]) for a in answers]
    text = table.rename(columns=str.lower).to_csv(sep=";", index=False)
    path.write_text(f"Batch 12\n\n{text}\n", encoding="utf-16")
    assert task.read_results(path) == 9
    assert set(task.answers["label"]) == set(CLASSES)


def test_another_tasks_results_are_refused(task, here):
    task.write_batch("b", n=5)
    other = dc.Task(task.data, "mood", classes=CLASSES, encoder="tfidf")
    with pytest.raises(dc.InputError, match="no row of the task"):
        other.read_results(mturk(here / "b"))


def test_no_row_is_paid_for_twice_and_doubtful_ones_go_out_again(task, here):
    gold = task.next(2)
    task.team([], gold={row: said(TEXTS[row]) for row in gold})
    first, second = (task.write_batch(name, n=20).rows for name in "ab")
    assert set(first) & set(second) == set(gold) and not task.held_out[[*first, *second]].any()
    assert task.write_batch("a", n=20).rows.equals(first)
    table = pd.read_csv(path := mturk(here / "a", workers=["A1", "A2", "A3", "A4"]))
    place = next(i for i, row in enumerate(first) if row not in gold)
    table.loc[4 * place : 4 * place + 3, "Answer.label.label"] = CLASSES * 2
    table.to_csv(path, index=False)
    task.read_results(path)
    third = set(task.write_batch("c", n=9).rows)
    assert third & set(first) == {first[place]} and not third & set(second)


def test_a_folder_with_other_files_is_left_alone(task, here):
    (here / "b").mkdir()
    (here / "b/input.csv").write_text("mine")
    with pytest.raises(dc.InputError, match="not an empty folder"):
        task.write_batch("b")
    assert (here / "b/input.csv").read_text() == "mine"


def test_workers_see_neither_ids_nor_sensitive_columns_nor_the_target(here):
    frame = pd.DataFrame({"ssn": range(9000, 9040), "sex": ["f", "m"] * 20, "age": range(40)})
    task = dc.Task(frame.assign(job="cook", y=77.5), "y", id="ssn", sensitive="sex", kind="number")
    task.write_batch("b", "label_studio", rows=[9001])
    (one,) = json.loads((here / "b/tasks.json").read_text())
    assert one["data"]["text"].startswith("age: 1") and not {"9001", "sex:", "77.5"} & {
        *str(one).split()
    }
    flat = {**one["data"], "annotator": 4, "label": '[{"number": 3.5}]'}
    pd.DataFrame([flat]).to_csv(here / "export.csv", index=False)
    task.read_results(here / "export.csv")
    assert task.answers[["task", "worker", "label"]].values.tolist() == [[9001, "4", 3.5]]


def test_images_go_by_address_or_inside_the_tasks(here):
    images = np.random.default_rng(0).integers(0, 255, (12, 16, 16), dtype=np.uint8)
    task = dc.Task(pd.DataFrame({"image": list(images)}), "y", classes=[0, 1], encoder="pixels")
    with pytest.raises(dc.InputError, match="images_at="):
        task.write_batch("a", n=2)
    task.write_batch("a", "ground_truth", n=2, images_at="s3://pictures/a/")
    lines = map(json.loads, (here / "a/input.manifest").read_text().splitlines())
    written = {f"s3://pictures/a/{path.name}" for path in (here / "a/images").iterdir()}
    assert {line["source-ref"] for line in lines} == written and len(written) == 2
    task.write_batch("b", "label_studio", n=1)
    assert json.loads((here / "b/tasks.json").read_text())[0]["data"]["image"].startswith("data:")


def test_an_answer_that_is_rejected_later_stops_counting(task, here):
    task.write_batch("b", rows=[10, 11])
    table = pd.read_csv(early := mturk(here / "b"))
    task.read_results(early)
    table.loc[:2, "AssignmentStatus"] = "Rejected"
    table.to_csv(late := here / "late.csv", index=False)
    for path in (late, early):
        assert task.read_results(path) == 0
        assert task.answers[["task", "worker"]].values.tolist() == [[11, "A2"]]
    assert task.labels["source"][[10, 11]].eq("crowd").tolist() == [False, True]
    task.undo()
    assert len(task.answers) == 4


def test_a_row_whose_answers_were_all_rejected_goes_out_again(task, here):
    everything = task.write_batch("a", n=500).rows
    table = pd.read_csv(path := mturk(here / "a"))
    table[:2].assign(Reject="Random clicks").to_csv(path, index=False)
    task.read_results(path)
    assert task.write_batch("b").rows.tolist() == [everything[0]]


@pytest.mark.parametrize(("workers", "again"), [(4, True), (10, False)])
def test_a_row_is_asked_again_up_to_the_plans_limit(workers, again, task):
    rows = task.next(20)
    lines = [(row, w, said(TEXTS[row])) for row in rows[1:] for w in range(workers)]
    lines += [(rows[0], w, CLASSES[w % 2]) for w in range(workers)]
    task.add_answers(pd.DataFrame(lines, columns=["task", "worker", "label"]))
    assert set(task.write_batch("b", n=5).rows) & set(rows) == ({rows[0]} if again else set())


def test_rows_do_not_go_round_and_round_to_the_same_worker(task, here):
    batches = []
    for name in "abc":
        batches.append(set(task.write_batch(name, n=4).rows))
        table = pd.read_csv(path := mturk(here / name, workers=["A1"]))
        submitted = f"Wed Jan 03 10:12:1{len(batches)} PST 2024"
        table.assign(SubmitTime=submitted).to_csv(path, index=False)
        task.read_results(path)
    assert batches[0] == batches[1] and not batches[0] & batches[2]


def test_folders_of_one_name_keep_their_own_batches(task):
    first, second = (task.write_batch(f"{week}/batch", n=3).rows for week in (1, 2))
    assert not set(first) & set(second) and task.write_batch("1/batch").rows.equals(first)


def test_a_workers_number_saved_with_decimals_is_the_same_worker(task, here):
    task.write_batch("b", "label_studio", rows=[10])
    (one,) = json.loads((here / "b/tasks.json").read_text())
    for annotator in (4, 4.0):
        flat = {**one["data"], "annotator": annotator, "label": "$5"}
        pd.DataFrame([flat]).to_csv(here / "export.csv", index=False)
        task.read_results(here / "export.csv")
    assert task.answers["worker"].tolist() == ["4"]


def test_people_take_back_a_rejected_answer_too(here):
    people, frame = dc.People(), pd.DataFrame({"text": TEXTS[11:12]})
    people.fill(frame, "topic", options=CLASSES)
    people.write_batch("b")
    people.read_results(early := mturk(here / "b", workers=["A1"]))
    assert people.fill(frame, "topic", options=CLASSES).pending == 0
    pd.read_csv(early).assign(Reject="x").to_csv(late := here / "late.csv", index=False)
    assert [people.read_results(late), people.read_results(early)] == [0, 0]
    assert people.fill(frame, "topic", options=CLASSES).pending == 1


@pytest.mark.parametrize("order", [1, -1])
def test_people_count_no_job_beside_its_own_workers(here, order):
    def asked(agree):
        people = dc.People(agree=agree)
        return people, people.fill(pd.DataFrame({"text": TEXTS[6:9]}), "topic", options=CLASSES)

    asked(3)[0].write_batch("b", "ground_truth")
    job, bare = ground_truth(here / "b"), here / "output.manifest"
    bare.write_bytes((job / "manifests/output/output.manifest").read_bytes())
    new = [dc.People().read_results(path) for path in [job, bare][::order] * 2]
    assert [asked(agree)[1].pending for agree in (2, 3)] == [0, 3]
    assert new == ([6, 0, 0, 0] if order == 1 else [3, 6, 0, 0])
