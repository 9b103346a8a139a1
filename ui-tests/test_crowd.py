"""`%dc crowd` in JupyterLab: from a batch's results to a settled dispute and the next batch."""

import csv

from playwright.sync_api import expect

REVIEWS = """%load_ext datacollect
import numpy as np, pandas as pd, datacollect as dc
rng = np.random.default_rng(0)
moods = ["negative", "mixed", "positive"]
verdicts = ["was a waste of money", "had its ups and downs", "was a <b>delight</b> throughout"]
things = ["battery", "delivery", "hotel room", "customer service"]
truth = rng.integers(3, size=300)
texts = [f"The {things[i % 4]} of order {i} {verdicts[t]}" for i, t in enumerate(truth)]
task = dc.Task(pd.DataFrame({"text": texts}), "mood", classes=moods, encoder="tfidf", user="ann")
skills = {"bo": 0.95, "cy": 0.9, "di": 0.8, "ed": 0.75, "flo": 0.7, "gus": 0}
task.add_answers(pd.DataFrame(
    {"task": row, "worker": name, "label": moods[2 if name == "gus" else
        truth[row] if rng.random() < skills[name] else rng.integers(3)]}
    for row in range(200) for name in rng.choice(list(skills), 3, replace=False)
))
task.unsure({3: "Sounds sarcastic", 8: "sarcasm?"})"""


def test_workers_are_judged_disputes_settled_and_a_batch_comes_back(open_notebook):
    notebook = open_notebook(REVIEWS, "%dc crowd --price 0.05")
    notebook.run()
    view = notebook.view(1)
    expect(view.get_by_role("row", name="gus")).to_contain_text("spammer")
    view.get_by_role("button", name="gus").click()
    expect(view.get_by_role("heading", name="gus")).to_be_visible()
    expect(view.get_by_role("table", name="Confusion matrix")).to_contain_text("0%0%100%")

    view.get_by_role("tab", name="Agreement").press("Enter")
    expect(view.get_by_role("table", name="Shares")).to_contain_text("mixed")

    view.get_by_role("tab", name="Disputes").press("Enter")
    expect(view.get_by_text("ann was unsure: Sounds sarcastic")).to_be_visible()
    view.get_by_role("combobox", name="Label").select_option(label="negative")
    view.get_by_role("textbox", name="Guideline").press_sequentially("Sarcasm is <i>bad</i>")
    notebook.page.keyboard.press("Enter")
    expect(view.get_by_role("listitem")).to_contain_text("Sarcasm is <i>bad</i>")
    expect(view.get_by_role("status")).to_contain_text("Settled 2 items.")
    assert notebook.evaluate("set(task.labels['label'][[3, 8]])") == "{'negative'}"
    expect(view.get_by_role("button", name="Settle")).to_be_visible()

    view.get_by_role("tab", name="Next answers").press("Enter")
    view.get_by_role("spinbutton", name="Answers").fill("10")
    view.get_by_role("spinbutton", name="Answers").press("Enter")
    expect(view.get_by_text("answers to ask for, at a cost of 0.50")).to_be_visible()

    view.get_by_role("tab", name="Batch").press("Enter")
    view.get_by_role("combobox", name="Rows").select_option("plan")
    view.get_by_role("button", name="Write batch").press("Enter")
    expect(view.get_by_role("status")).to_contain_text("Wrote 10 rows for mturk")
    sent = csv.DictReader((notebook.folder / "batch-1" / "input.csv").read_text().splitlines())
    lines = [
        "WorkerId,Input.dc_key,Answer.label.label",
        *(f"hal,{r['dc_key']},mixed" for r in sent),
    ]
    (notebook.folder / "results.csv").write_text("\n".join(lines))
    view.get_by_role("textbox", name="Results").fill("results.csv")
    view.get_by_role("textbox", name="Results").press("Enter")
    expect(view.get_by_role("status")).to_contain_text("Read 10 new answers")
    expect(notebook.output(1).locator(".dc-static")).to_contain_text("610 answers")
