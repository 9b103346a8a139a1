"""From raw tables to a better and fairer model, by doing what the sidebar says."""

from ast import literal_eval
from pathlib import Path

import nbformat
from advising import button, expect_advice
from playwright.sync_api import expect

EXAMPLE = Path(__file__).parents[1] / "example_notebooks" / "19_follow_the_advice.ipynb"
ALL = "8,000 of 8,000 labeled"


def test_following_the_sidebar_gives_a_better_and_fairer_model(open_notebook):
    cells = [cell.source for cell in nbformat.read(EXAMPLE, 4).cells if cell.cell_type == "code"]
    start, advised = cells[:3], cells[3:-1]
    notebook = open_notebook(*start)
    notebook.run()
    sidebar = notebook.open_sidebar()
    expect_advice(sidebar, ALL)

    first = sidebar.locator(".dc-advice-step").first
    sidebar.get_by_label("Minutes to spend").fill("4")
    sidebar.get_by_label("Minutes to spend").press("Enter")
    expect(sidebar.locator(".dc-advice-plan")).to_contain_text("A plan of 4 min")
    first.get_by_text("Evidence").press("Enter")
    expect(first.get_by_text("A threshold for each group")).to_be_visible()
    notebook.screenshot("follow-plan")
    notebook.set_theme("dark")
    notebook.screenshot("follow-dark")

    for _ in advised:
        expect_advice(sidebar, ALL)
        action = first.get_attribute("data-action")
        button(first, "Insert cell").click()
        notebook.run(len(notebook.sources()) - 1)
        expect(sidebar.locator(f"[data-action={action}]")).to_have_count(0)
    inserted = notebook.sources()[len(start) :]
    assert [cell.replace("'", '"') for cell in inserted] == advised  # as ruff formats the example

    before, after = (
        literal_eval(notebook.evaluate(f"[float(x) for x in {figures}.values()]"))
        for figures in ("before", "standing()")
    )
    assert after[0] > before[0] + 0.02
    assert after[1] < before[1] / 2
