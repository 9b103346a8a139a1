"""Run a benchmark's file under pytest, for the fixtures of the browser tests."""

from pathlib import Path

import pytest

UI_TESTS = Path(__file__).parents[1] / "ui-tests"


def run(file: str, **arguments: object) -> int:
    """Its test functions take the `arguments` by name."""

    class Plugin:
        def pytest_generate_tests(self, metafunc: pytest.Metafunc) -> None:
            for name, value in arguments.items():
                metafunc.parametrize(name, [value])

    config = ["-c", str(UI_TESTS / "pytest.ini"), "-p", "conftest", "-qs"]
    return pytest.main([file, *config], plugins=[Plugin()])
