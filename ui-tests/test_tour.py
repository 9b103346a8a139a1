"""Every view, on data that holds markup, quotes and formulas.

Each tab must pass axe's WCAG 2 A and AA rules in both themes, keep that data as text, and fit a
narrow window. Each cell that it offers must run. The views' own tests use JupyterLab and the
extension, so this one uses Notebook, and keeps the extension from the views.

DATACOLLECT_TOUR=all saves a picture of each in screenshots/tour/. Stops' names, in place of
`all`, tour only those.
"""

from pathlib import Path

from datacollect.notebook import commands
from playwright.sync_api import expect
from touring import PICTURED, SIDEBAR, STATIC, Tour

DATA = (Path(__file__).parent / "awkward.py").read_text(encoding="utf-8")
TARGET = """--target '<u>it''s "busy" $x$'"""
AREA, SIZE = r"'<u>area\n $x$'", '"=size\'s $x$"'
LOG = """'<u>''rent'' "s" $x$.log'"""

# Each stop's magic, and whether it offers cells.
VIEWS = {
    "label": ("label", True),
    "lf": ("lf", True),
    "relabel": ("relabel", False),
    "search": ("search plain --lake lake", True),
    "join": (f"join plain {TARGET} --lake lake --trials 20", True),
    "union": ("join first --union more", True),
    "match": ("match listings shops", True),
    "overview": ("overview plain dirty", True),
    "dive": (f"dive shops --across {AREA} --color {SIZE}", True),
    "explore": ("explore plain --errors mistakes", True),
    "validate": ("validate plain dirty", True),
    "clean": (f"clean dirty {TARGET}", True),
    "fairness": ("fairness", True),
    "answers": ("crowd answers", True),
    "crowd": ("crowd", True),
    "form": ("form dirty", False),
    "acquire": (f"acquire few {TARGET} --budget 30 --by {AREA}", True),
    "purchase": (f"acquire few {TARGET} --budget 30 --by {AREA} --from pool", False),
    "generate": (f"generate plain {TARGET} --method copula", True),
    "log": (f"extract {LOG}", True),
    "wrapper": ("extract pages --as wrapper", True),
    "train": ("train --methods quick linear", False),
    "history": ("history", True),
    "advise": ("advise", True),  # last, since its cells change the task
}
ONE_TAB = {"relabel": "label", "crowd": "batch", "acquire": "slice"}  # the rest repeat others
RESULTS = {
    "task": "%dc task",
    "help": "%dc help",
    "rule": f"%%dc lf '=NO(\"x\")\\'\nrow[{SIZE}] < 45",
}
CARELESS = """%%html
<p style="color: #333; width: 600px">Dark on dark, and $x$</p>"""


def steps(tour, name):
    """What to do in a view's tabs, so that they have something to show."""
    view = tour.view

    def enter(label, text):
        view.get_by_label(label).fill(text)
        view.get_by_label(label).press("Enter")

    def brush():
        view.get_by_role("application").first.press("ArrowRight")
        view.locator(".dc-ov-name").first.click()

    return {
        "label": {
            "label": lambda: view.get_by_role("button", name="yes").first.click(),
            "search": lambda: enter("Words to look for", "crowded"),
        },
        "lf": {"write": lambda: view.get_by_label("Keywords").fill("<img")},
        "overview": {"view": brush},
        "clean": {"does": lambda: tour.click("Measure")},
        "dive": {"view": lambda: tour.click("<u>north")},
        "fairness": {
            "groups": lambda: tour.click("rows"),
            "causes": lambda: tour.click("=size"),
        },
        "history": {"origin": lambda: enter("Row's id or index", "<u>200")},
    }.get(name, {})


def test_no_magic_is_left_out():
    toured = {line.split()[0] for line, _ in VIEWS.values()} | set(RESULTS)
    assert set(commands.names()) <= toured


def test_tour(page, open_notebook):
    page.add_init_script("Object.defineProperty(window, 'datacollect', {get() {}, set() {}})")
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    notebook = open_notebook(f"%load_ext datacollect\n{DATA}", "", app="notebook")
    notebook.run(0)
    notebook.write(0, "")
    tour = Tour(notebook)
    tour.run(CARELESS)
    expect(notebook.output(1).locator("mjx-container")).to_be_visible()
    tour.look("careless", STATIC)
    for fault in ("light: markup", "narrow: color-contrast", "narrow: overflow"):
        assert fault in str(tour.faults), "The tour is blind"
    tour.faults.clear()

    def wanted(name):
        return not PICTURED or bool({name, "all"} & set(PICTURED))

    for name in filter(wanted, RESULTS):
        tour.run(RESULTS[name])
        if notebook.output(1).locator(STATIC).count():
            tour.look(name, STATIC)
    for name in filter(wanted, VIEWS):
        line, offers = VIEWS[name]
        tour.open(name, f"result = %dc {line}\nresult")
        tour.look_at_tabs(ONE_TAB.get(name), **steps(tour, name))
        tour.look_at_static()
        assert bool(tour.run_taken_code()) == offers, name
    if wanted("sidebar"):
        tour.run("task = %dc task")
        expect(notebook.open_sidebar().get_by_role("status").first).to_contain_text("Measured at")
        tour.look("sidebar", SIDEBAR)

    assert not tour.faults, "\n".join(tour.faults)
    assert page.evaluate("window.ran") is None
    assert not [url for url in asked if "dc-trap" in url]
