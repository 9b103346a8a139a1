"""The comm that the browser extension opens. It carries the requests of every view in a page."""

from collections.abc import Callable
from typing import Any

import comm

from datacollect.notebook.service import Message, Send

TARGET = "datacollect"
HELLO_TARGET = "datacollect.hello"
CLOSED = "This view is no longer running in the kernel. Run its cell again to go on."

# What answers the requests addressed to each view.
routes: dict[str, Callable[[Message, Send], None]] = {}
# What each view does when a page goes away.
farewells: dict[str, Callable[[], None]] = {}
_pages: set[Any] = set()
_hello: Any = None


def listen() -> None:
    """Accept the extension's comm, and tell a page that is waiting that it can now open one."""
    global _hello
    comm.get_comm_manager().register_target(TARGET, _accept)
    _hello = comm.create_comm(target_name=HELLO_TARGET)


def tell_working(cell: str | None) -> None:
    """Have pages show a progress line under one cell, or under none. It is no output.

    A session's first magic runs before any page has opened a comm, so the kernel's own is used.
    """
    if _hello:
        _hello.send({"datacollect_working": cell})


def broadcast(message: Message) -> None:
    for page in list(_pages):
        page.send(message)


def keep_senders_shell(channel: Any) -> None:
    """Handle a comm's messages on the subshell they name.

    ipykernel 7.4 would send them to the shell that last wrote to the comm, often the busy one.
    """
    channel._reply_subshell_for = lambda data, default: default


def _accept(page: Any, _opening: Message) -> None:
    def receive(message: Message) -> None:
        request = message["content"]["data"]
        if route := routes.get(request["view"]):
            route(request, page.send)
        else:
            page.send({"call": request["call"], "error": CLOSED})

    def leave(_message: Message) -> None:
        _pages.discard(page)
        for farewell in list(farewells.values()):
            farewell()

    keep_senders_shell(page)
    # Not `on_msg`, which fires IPython's execute events around each message: on a subshell,
    # Matplotlib's hook would then show and close the figure that a running cell is drawing.
    page.handle_msg = receive
    page.on_close(leave)
    _pages.add(page)
    page.send({"ready": True})
