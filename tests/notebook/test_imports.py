"""A session's first magic waits for its imports, so those that fit no model load no learner."""

import subprocess
import sys

# Each magic with the requests for its first content, and what it may add to the libraries loaded.
SESSION = """
import sys
from queue import SimpleQueue
import numpy as np, pandas as pd
from IPython.core.interactiveshell import InteractiveShell

HEAVY = {"scipy", "scipy.optimize", "scipy.stats", "sklearn", "lightgbm", "spacy", "torch"}
MAGICS = [
    ("overview df --target rich", ["open"], set()),
    ("dive df", ["open"], set()),
    ("form df --id no", ["open"], set()),
    ("extract lines", ["open", "load"], set()),
    ("clean df", ["open"], {"scipy"}),
    ("validate df df", ["open"], {"scipy"}),
    ("explore df 'age > 50'", ["open"], {"scipy"}),
    ("fairness df --by city --target rich --pred score", ["open"], {"scipy"}),
    ("search df", ["state"], {"scipy", "scipy.optimize"}),
    ("match df --on city", ["open", "offer"], {"scipy", "scipy.optimize"}),
]
shell, n = InteractiveShell.instance(), np.arange(60)
df = pd.DataFrame({"no": n, "age": 20 + n % 45, "rich": n % 3 == 0, "score": n % 10 / 10})
shell.user_ns["df"] = df.assign(city=np.where(n % 2, "Oslo", "Lima"))
shell.user_ns["lines"] = [f"10:00:{at:02} INFO sent {at} bytes" for at in n]
shell.run_cell("%load_ext datacollect").raise_error()
from datacollect.notebook.link import routes

for line, requests, allowed in MAGICS:
    shell.run_cell(f"%dc {line}").raise_error()
    for op in requests:
        replies = SimpleQueue()
        [*routes.values()][-1]({"call": 0, "op": op, "args": {}}, replies.put)
        assert "result" in (reply := replies.get()), reply
    assert (loaded := HEAVY & set(sys.modules)) <= allowed, f"%dc {line} loads {loaded - allowed}"
"""


def test_light_magics_load_only_the_libraries_that_they_need(here, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(here / ".ipython"))
    done = subprocess.run([sys.executable, "-c", SESSION], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr or done.stdout[-1000:]
