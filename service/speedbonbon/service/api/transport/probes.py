"""`/metrics`, `/healthz` and `/readyz`, on threads of their own so that they answer under load."""

import socket
import threading
from collections.abc import Callable
from http import HTTPStatus
from http.server import ThreadingHTTPServer

from prometheus_client import CollectorRegistry, MetricsHandler

from speedbonbon.service.base.config import split_address
from speedbonbon.service.base.errors import StartupError

Probe = Callable[[], str | None]
"""Says what is wrong, or None."""


class ProbeServer:
    def __init__(self, address: str, metrics: CollectorRegistry, probes: dict[str, Probe]) -> None:
        host, port = split_address(address)

        class Handler(MetricsHandler):
            registry = metrics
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
            address_family = socket.AF_INET6 if ":" in host else socket.AF_INET

            def handle_error(self, request: object, client_address: object) -> None:
                """A scraper that hangs up is not worth a traceback among the JSON lines."""

        try:
            self._server = Server((host.strip("[]"), port), Handler)
        except OSError as error:
            raise StartupError(f"Cannot listen on {address}: {error.strerror}.") from error
        self.address = f"{host}:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=[0.1], daemon=True).start()

    def stop(self) -> None:
        self._server.shutdown()
        self._server.server_close()
