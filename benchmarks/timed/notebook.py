"""A real IPython shell, and its views driven through the messages that the browser sends."""

import json
from queue import SimpleQueue

from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from traitlets.config import Config

from timed.clock import Clock, identity


class View:
    """`view(op, **args)` times an action until its reply has been written as JSON."""

    def __init__(self, clock: Clock, name: str, route, service) -> None:
        self._clock, self._name, self._route, self._service = clock, name, route, service

    def ask(self, op: str, /, **args):
        replies = SimpleQueue()
        self._route({"call": 0, "op": op, "args": args}, replies.put)
        if "error" in (reply := replies.get()):
            raise RuntimeError(reply["error"])
        return json.loads(json.dumps(reply["result"]))

    def __call__(self, op: str, /, **args):
        covers = [identity(getattr(self._service, f"op_{op}"))]
        return self._clock.time(f"{self._name}: {op}", covers, lambda: self.ask(op, **args))


class Notebook:
    def __init__(self, clock: Clock, **variables) -> None:
        from datacollect.notebook.service import Service

        def push(service, message) -> None:
            clock.progress()
            pushed(service, message)

        pushed, Service.push = Service.push, push
        self._clock = clock
        self._shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
        self._shell.user_ns.update(variables)
        self._shell.showtraceback = lambda *_, **__: None  # `run` raises the error
        self.run("%load_ext datacollect")

    def __getitem__(self, name: str):
        return self._shell.user_ns[name]

    def run(self, cell: str) -> None:
        with capture_output(stdout=False):
            self._shell.run_cell(cell).raise_error()

    def sidebar(self, name: str) -> View:
        from datacollect.notebook.link import routes

        return View(self._clock, name, routes[name], routes[name].args[0])

    def magic(self, cell: str, **first: dict):
        """Time a cell and then the requests, by operation, that give its view its first content.

        Gives the view, whose `first` has the last of their replies.
        """
        from datacollect.notebook.link import routes

        words = cell[cell.index("%") :].splitlines()[0].split()
        flags = [word for word in words if word in _JOBS]
        name, covers = " ".join([*words[:2], *flags]), [f"%dc {words[1]}"]

        def show() -> View | None:
            self.run(cell)
            if not first:
                return None
            route = [*routes.values()][-1]
            view = View(self._clock, name.removeprefix("%dc "), route, route.__self__._service)
            for op, args in first.items():
                view.first = view.ask(op, **args)
                covers.append(identity(getattr(view._service, f"op_{op}")))
            return view

        return self._clock.time(name, covers, show)


_JOBS = ("--as", "--from", "--types", "--union")  # options that open another view
