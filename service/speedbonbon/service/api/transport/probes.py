"""`/metrics`, `/healthz` and `/readyz`, on threads of their own so that they answer under load."""

import threading
from collections.abc import Callable
from functools import partial
from http import HTTPStatus
from http.server import ThreadingHTTPServer
from typing import Any

from prometheus_client import MetricsHandler

from speedbonbon.service.api.transport.doors import Door, Doorkeeper, listen_on, shut
from speedbonbon.service.base.config import split_address
from speedbonbon.service.base.errors import StartupError
from speedbonbon.service.base.metrics import Metrics

_CONNECTIONS = 32  # Each has a thread.

Probe = Callable[[], str | None]
"""Says what is wrong, or None."""


class ProbeServer:
    def __init__(self, address: str, metrics: Metrics, probes: dict[str, Probe]) -> None:
        keeper = Doorkeeper(Door("admin", _CONNECTIONS, metrics))

        class Handler(MetricsHandler):
            registry = metrics.registry
            timeout = 10

            def do_GET(self) -> None:  # noqa: N802
                path = self.path.partition("?")[0]
                if path == "/metrics":
                    super().do_GET()
                elif path not in probes:
                    self._reply(HTTPStatus.NOT_FOUND, "Try /metrics, /healthz or /readyz.")
                elif trouble := probes[path]():
                    self._reply(HTTPStatus.SERVICE_UNAVAILABLE, trouble)
                else:
                    self._reply(HTTPStatus.OK, "ok")

            def _reply(self, status: HTTPStatus, text: str) -> None:
                self.send_response(status)
                self.send_header("Content-Type", "text/plain")
                self.end_headers()
                self.wfile.write(f"{text}\n".encode())

        class Server(ThreadingHTTPServer):
            def verify_request(self, request: Any, client_address: Any) -> bool:
                return keeper.admit(request, client_address, partial(shut, request))

            def close_request(self, request: Any) -> None:
                keeper.forget(request)
                super().close_request(request)

            def handle_error(self, request: object, client_address: object) -> None:
                """A scraper that hangs up is not worth a traceback among the JSON lines."""

        try:
            listener = listen_on(address)
        except OSError as error:
            raise StartupError(f"Cannot listen on {address}: {error.strerror}.") from error
        self._server = Server(("", 0), Handler, bind_and_activate=False)
        self._server.socket.close()
        self._server.socket = listener
        self.address = f"{split_address(address)[0]}:{listener.getsockname()[1]}"
        threading.Thread(target=self._server.serve_forever, args=[0.1], daemon=True).start()

    def stop(self) -> None:
        self._server.shutdown()
        self._server.server_close()
