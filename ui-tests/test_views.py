"""Views in cells: how they reach the kernel, and what a saved notebook keeps of them."""

import pytest
from advising import LOAD, PEOPLE, TASK, button, expect_advice
from labeling import Labeler
from playwright.sync_api import expect

START = f"{LOAD}\n{PEOPLE}{TASK}"

HELD = """import os, time
from datacollect.notebook.commands import help

def run(*_):
    while not os.path.exists("go"):
        time.sleep(0.02)

help.run = run
print("before")
%dc help"""


def test_views_survive_a_reload_and_are_readable_without_a_kernel(open_notebook):
    """Case N6, with one label given before a reload of the page and one after it."""
    notebook = open_notebook(START, "%dc label", "%dc advise", HELD)
    notebook.run(0, 1)
    Labeler(notebook, 1).press("1")
    static = notebook.output(1).locator(".dc-static")
    expect(static).to_contain_text("16 of 300 labeled")
    expect(static).to_be_hidden()

    notebook.reload()
    Labeler(notebook, 1).press("2")
    expect(static).to_contain_text("17 of 300 labeled")
    threads = "[t.name[:8] for t in __import__('threading').enumerate()]"
    assert notebook.evaluate(f"{threads}.count('subshell')") in ("0", "1")

    notebook.start(3)  # a magic at work shows a sign of it, which is no output
    sign = notebook.cell(3).get_by_role("progressbar")
    expect(sign).to_be_visible()
    assert [output["text"] for output in notebook.save().cells[3].outputs] == ["before\n"]
    (notebook.folder / "go").touch()
    expect(sign).to_have_count(0)

    notebook.run(2)
    notebook.view(2)
    notebook.shut_down_kernel()
    notebook.reload()
    for index, summary in [(1, "17 of 300 labeled"), (2, "Label")]:
        expect(notebook.output(index)).to_contain_text(summary, use_inner_text=True)
        expect(notebook.output(index)).not_to_contain_text("widget", use_inner_text=True)


def test_advice_in_cells(open_notebook):
    """Case N7: two views keep their own data when one is rerun. Then the view's controls."""
    other = "few = df.head(100)\n%dc task few --target age --name ages\n%dc advise"
    notebook = open_notebook(f"{START}\n%dc advise", other)
    notebook.run(0, 1, 0)
    expect_advice(notebook.view(1), "100 of 100 labeled")
    view = notebook.view(0)
    expect_advice(view, "15 of 300 labeled")
    views = "len(__import__('datacollect.notebook.link').notebook.link.routes)"
    assert notebook.evaluate(views) == "4"  # these two, and the sidebar's advice and timeline

    choice = view.locator(".dc-flow-choices button").first
    choice.press("Enter")
    expect(choice).to_have_attribute("aria-pressed", "true")
    expect(choice).to_be_focused()
    button(view, "Insert cell").press("Enter")
    expect(notebook.cell(1)).to_contain_text("%dc label")

    click = "document.querySelector('.dc-advice-status button').click()"
    notebook.on_kernel(f"kernel.reconnect(); {click}")
    expect(view.get_by_role("alert")).to_contain_text("not connected")
    notebook.wait_for_kernel()
    notebook.restart_kernel()
    button(view, "Measure again").click()
    expect(view.get_by_role("alert")).to_contain_text("Run this cell again")


@pytest.fixture
def disabled(server):
    """What `jupyter labextension disable` writes. The server reads it for each page."""
    config = server.root.parent / "jupyter_config_dir" / "labconfig" / "page_config.json"
    config.parent.mkdir(exist_ok=True)
    config.write_text('{"disabledExtensions": {"datacollect-nbext": true}}')
    yield
    config.unlink()


def test_views_work_with_the_extension_disabled(disabled, page, open_notebook):
    """As in VS Code and Colab. The tour has every view answer, and offer its code, in this way."""
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    notebook = open_notebook(f"{START}\n%dc advise", "task.label({200: 'yes'})")
    assert page.evaluate("window.datacollect") is None
    notebook.run()
    view = notebook.view(0)
    button(view, "Update").click()
    expect_advice(view, "16 of 300 labeled")
    view.locator("[data-action=label]").get_by_role("button", name="Copy cell").click()
    expect(page.locator(".dc-offer")).to_contain_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()").startswith("%dc label")
    page.locator(".dc-offer").get_by_role("button", name="Close").click()

    notebook.restart_kernel()
    button(view, "Measure again").click()
    expect(view.get_by_role("alert")).to_contain_text("Run this cell again")
