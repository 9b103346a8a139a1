"""What several commands ask for has one name in all of them."""

import pandas as pd
import pytest
from datacollect.notebook import commands


@pytest.mark.parametrize(
    ("option", "names"),
    [
        ("--id", ["task", "validate", "form"]),
        ("--ignore", ["explore", "join"]),
        ("--right-on", ["match", "join"]),
        ("--rules", ["generate", "clean"]),
        ("--text", ["dive", "extract"]),
        ("-n", ["generate", "crowd"]),
    ],
)
def test_an_option_is_written_alike(option, names):
    actions = [commands.parser_for(name).options[option] for name in names]
    assert len({(action.nargs, action.type) for action in actions}) == 1


def test_a_remedy_names_the_option_and_keeps_the_users_text(run, shell):
    shell.user_ns["df"] = pd.DataFrame({"an id= b": [1, 1, 2], "x": [1, 2, 3], "y": list("aba")})
    message = str(run("%dc task df --target y --id 'an id= b'").error)
    assert "'an id= b'" in message
    assert "as --group if" in message


@pytest.mark.parametrize(
    ("order", "month"), [("day-first", 4), ("dayfirst", 4), ("month-first", 3), ("monthfirst", 3)]
)
def test_dates_are_ordered_as_in_the_shell_command(run, shell, order, month):
    shell.user_ns["df"] = pd.DataFrame({"day": ["2021-01-15"] * 30 + ["03/04/2021"]})
    run(f"review = %dc clean df --dates {order}")
    assert pd.Timestamp(shell.user_ns["review"].data["day"].iloc[-1]).month == month
