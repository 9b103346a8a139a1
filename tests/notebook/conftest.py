import atexit

import numpy as np
import pandas as pd
import pytest
from datacollect.notebook import view
from datacollect.notebook.cells import cells
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from traitlets.config import Config


@pytest.fixture
def shell(tmp_path, monkeypatch):
    """A fresh IPython shell with the extension loaded, working in an empty folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / ".ipython"))
    shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    shell.run_cell("%load_ext datacollect").raise_error()
    yield shell
    cells.close_all()
    shell.cleanup()
    atexit.unregister(shell.atexit_operations)  # each would collect garbage several times
    InteractiveShell.clear_instance()


@pytest.fixture
def run(shell):
    """Run a cell. Gives its `stdout`, `stderr`, displayed `outputs`, `result` and `error`."""

    def run(code):
        with capture_output() as captured:
            outcome = shell.run_cell(code)
        captured.result = outcome.result
        captured.error = outcome.error_before_exec or outcome.error_in_exec
        return captured

    return run


@pytest.fixture
def shown(monkeypatch):
    """The services that magics show, in place of their views."""
    services = []
    monkeypatch.setattr(view, "show", services.append)
    return services


@pytest.fixture
def people(shell):
    """A table `df` in the shell: 300 rows, of which the first 200 have a label `rich`."""
    random = np.random.default_rng(0)
    age = random.uniform(20, 70, 300)
    rich = pd.Series(np.where(age + random.normal(0, 8, 300) > 45, "yes", "no"))
    shell.user_ns["df"] = pd.DataFrame({"no": range(300), "age": age}).assign(rich=rich.head(200))
    return shell.user_ns["df"]
