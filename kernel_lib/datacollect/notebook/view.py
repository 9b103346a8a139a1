"""Show a service in a cell: a live widget, then the static version that a saved notebook keeps."""

from contextlib import suppress
from functools import cache
from pathlib import Path
from threading import Lock
from typing import Any

from anywidget import AnyWidget
from IPython.display import display
from traitlets import Unicode

from datacollect.core.errors import InputError, StorageError
from datacollect.core.results import summary_html
from datacollect.notebook import link
from datacollect.notebook.cells import cells
from datacollect.notebook.service import Message, Send, Service, serve
from datacollect.notebook.timing import Soon

_STATIC = Path(__file__).parents[1] / "static"
_REFRESH_SECONDS = 0.5
_TEXT_ROWS = 12

# Of the two outputs, show the widget while it is live and the static version otherwise.
_ONE_OF_TWO = (
    "<style>.jp-OutputArea-child:has(.dc-live) + .jp-OutputArea-child:has(.dc-static),"
    ".jp-OutputArea-child:not(:has(.dc-live)):has(+ .jp-OutputArea-child .dc-static)"
    "{display:none}</style>"
)


class _Widget(AnyWidget):
    view = Unicode().tag(sync=True)


@cache
def _widget_class(bundle: str) -> type[_Widget]:
    """A class per bundle, because anywidget keeps one style sheet per class."""
    code = {
        trait: (_STATIC / f"{bundle}.{suffix}").read_text(encoding="utf-8")
        for trait, suffix in [("_esm", "js"), ("_css", "css")]
    }
    return type(f"{bundle.title()}Widget", (_Widget,), code)


class View:
    """Joins a service to its widget and keeps its static version up to date."""

    def __init__(self, service: Service) -> None:
        self._service = service
        self._static, self._updating = self._snapshot(), Lock()
        self._refresh = Soon(self.update_static, _REFRESH_SECONDS)
        self._widget = widget = _widget_class(service.bundle)()
        self.id = widget.view = widget.model_id
        widget.on_msg(lambda _widget, request, _buffers: self._serve(request, widget.send))
        widget.observe(lambda _change: self.close(), "comm")  # None once the widget is closed
        widget.comm.on_close(lambda _message: self.close())
        link.keep_senders_shell(widget.comm)
        link.routes[self.id] = self._serve
        service.outlet = self._push

    def display(self) -> None:
        data, metadata = self._widget._repr_mimebundle_() or ({}, {})
        display({**data, "text/plain": ""}, metadata=metadata, raw=True)
        self._publish(update=False)

    def close(self) -> None:
        if link.routes.pop(self.id, None):
            self._service.outlet = None
            self._refresh.cancel()
            self._service.close()
            self._widget.close()
            self._widget.layout.close()

    def _serve(self, request: Message, send: Send) -> None:
        def reply(message: Message) -> None:
            send(message)
            self._refresh()

        serve(self._service, request, reply)

    def _push(self, message: Message) -> None:
        self._widget.send(message)
        self._refresh()

    def _snapshot(self) -> dict[str, Any]:
        headline, table = self._service.summary()
        hint = ("Run the cell to work with this view.",)
        html = self._service.drawing() or summary_html(headline, table, hint)
        text = headline if table is None else f"{headline}\n{table.to_string(max_rows=_TEXT_ROWS)}"
        return {
            "text/html": f'{_ONE_OF_TWO}<div class="dc-static">{html}</div>',
            "text/plain": text,
        }

    def update_static(self) -> None:
        """The live view reports a workspace that cannot be read; the last snapshot stays."""
        with self._updating, suppress(InputError, StorageError):
            if self.id in link.routes and (static := self._snapshot()) != self._static:
                self._static = static
                self._publish(update=True)
                # A page forgets display ids when it reloads, so the extension is told as well.
                link.broadcast({"view": self.id, "static": static})

    def _publish(self, update: bool) -> None:
        metadata = {"datacollect": self.id}
        display(self._static, metadata=metadata, raw=True, display_id=self.id, update=update)


def show(service: Service) -> View:
    """Display a service's view in the running cell."""
    view = View(service)
    cells.own(view.close)
    view.display()
    link.tell_working(None)  # the view shows its own progress
    return view
