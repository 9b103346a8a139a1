"""The main job, as `dev.py install` runs it against an installed copy."""

import sys
from pathlib import Path

import datacollect as dc
import nbformat
from nbclient import NotebookClient

LABEL = """
for _ in range(8):
    task.label(movies["sentiment"][task.next(20, check=0.3)])
assert task.evaluate().n == 48  # too few to judge the model by
right = (task.predict() == movies["sentiment"])[task.labels["label"].isna()]
assert right.mean() > 0.65, right.mean()
assert "label" in task.advise().steps["action"].tolist()
"""


def main():
    package = Path(dc.__file__).parent
    extension = Path(sys.prefix, "share/jupyter/labextensions/datacollect-nbext")
    assert package.is_relative_to(sys.prefix), f"{package} is not the installed copy"
    assert list(extension.glob("static/remoteEntry*.js")), "the extension is missing"
    first = min(Path(__file__).parents[1].glob("example_notebooks/*.ipynb"))
    notebook = nbformat.read(first, as_version=4)
    notebook.cells.append(nbformat.v4.new_code_cell(LABEL))
    NotebookClient(notebook, timeout=300).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert not [output for output in outputs if output.get("name") == "stderr"], outputs
    views = [o for o in outputs if "application/vnd.jupyter.widget-view+json" in o.get("data", {})]
    assert len(views) >= 2, "the labeler and the advice did not both show"
    print(f"The main job runs from {package}")


if __name__ == "__main__":
    main()
