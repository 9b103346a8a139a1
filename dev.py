"""Set up .venv and run things in it. It needs nothing but Python 3.11 or later.

python dev.py lab       open JupyterLab on the first example notebook
python dev.py test      run the linters and every test
python dev.py docs      rewrite docs/reference.md and docs/methods.md from the code
python dev.py install   check installs from a wheel and from git, with the lowest dependencies
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import tomllib
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
BROWSERS = ("chromium", "chromium-browser", "google-chrome")
ENGLISH = """
from importlib.util import find_spec
if not find_spec("en_core_web_sm"):
    from spacy.cli import download
    download("en_core_web_sm")
"""
SIDE_BY_SIDE = ("--numprocesses=2", "--dist=worksteal")


class Environment:
    def __init__(self, folder: Path) -> None:
        scripts = folder / ("Scripts" if os.name == "nt" else "bin")
        self.path = f"{scripts}{os.pathsep}{os.environ['PATH']}"
        if not shutil.which("pip", path=scripts):
            venv.create(folder, with_pip=True)

    def run(self, program: str, *arguments: str | Path, cwd: Path = ROOT) -> None:
        print("+", program, *arguments, flush=True)
        command = [shutil.which(program, path=self.path) or program, *map(str, arguments)]
        # Installs skip compiling. If bytecode were not kept, every kernel would compile anew.
        variables = os.environ | {"PATH": self.path, "PYTHONDONTWRITEBYTECODE": ""}
        done = subprocess.run(command, cwd=cwd, env=variables, check=False)
        if done.returncode:
            sys.exit(done.returncode)

    def pip(self, *arguments: str | Path) -> None:
        self.run("python", "-m", "pip", "--quiet", *arguments)


def lab(options: list[str]) -> None:
    env = Environment(ROOT / ".venv")
    env.pip("install", "--editable", ".[lab,demo]")
    env.run("jupyter", "lab", *options, min(ROOT.glob("example_notebooks/*.ipynb")))


def test(options: list[str]) -> None:
    env = Environment(ROOT / ".venv")
    env.pip("install", "--no-compile", "--editable", ".[test]")  # this also builds the front end
    if not os.environ.get("DATACOLLECT_CHROMIUM") and not any(map(shutil.which, BROWSERS)):
        env.run("playwright", "install", "chromium")
    env.run("python", "-c", ENGLISH)
    env.run("ruff", "check")
    env.run("ruff", "format", "--check")
    env.run("mypy")
    for script in ("lint", "typecheck", "test"):
        env.run("npm", "run", script)
    env.run("pytest", "-q", *SIDE_BY_SIDE, *options)
    try:
        env.run("pytest", "-q", "ui-tests", *SIDE_BY_SIDE, *options)
    except SystemExit:  # two browsers can starve each other, so what failed gets one run alone
        env.run("pytest", "-q", "ui-tests", "--last-failed", *options)


def docs(options: list[str]) -> None:
    env = Environment(ROOT / ".venv")
    env.pip("install", "--editable", ".")
    env.run("python", ROOT / "docs" / "scripts" / "make.py")


def lowest() -> list[str]:
    """Each dependency at the lowest version that the project declares."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    return [one.partition(",")[0].replace(">=", "==") for one in project["dependencies"]]


def install(options: list[str]) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        env = Environment(folder / "venv")
        env.pip("install", "build")
        env.run("python", "-m", "build", "--outdir", folder)  # by way of the source archive
        wheel = next(folder.glob("*.whl"))
        git = f"git+{ROOT.as_uri()}"
        for wanted in ([f"{wheel}[lab,demo]", *lowest()], [git]):  # dependencies stay installed
            env.pip("install", "--no-compile", *options, *wanted)
            work = Path(tempfile.mkdtemp(dir=folder))
            env.run("python", "-I", ROOT / "tests" / "installed.py", cwd=work)
            env.pip("uninstall", "--yes", "datacollect")


if __name__ == "__main__":
    commands = {"lab": lab, "test": test, "docs": docs, "install": install}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("command", choices=commands)
    chosen, rest = parser.parse_known_args()
    commands[chosen.command](rest)
