"""Callers on bare sockets, who can stop in the middle of a request."""

import base64
import http.client
import json
import socket

import h2.connection
import h2.events
from google.rpc import error_details_pb2, status_pb2

from speedbonbon.service.base.config import split_address

_NEVER_S = 30  # It only keeps a failure from hanging.


def connect(address, source="127.0.0.1"):
    """All of 127.0.0.0/8 is loopback on Linux, so each `source` is another visitor."""
    return socket.create_connection(split_address(address), _NEVER_S, (source, 0))


class HttpCall:
    """A call whose body, of `size` bytes, is still to be sent."""

    def __init__(self, link, path, token, size):
        self.link = link
        lines = [f"POST {path} HTTP/1.1", "host: x", "content-type: application/proto"]
        lines += [f"content-length: {size}", f"authorization: Bearer {token}", "", ""]
        link.sendall("\r\n".join(lines).encode())

    def send(self, data):
        self.link.sendall(data)

    def outcome(self):
        """`OK`, or the reason of the error."""
        with http.client.HTTPResponse(self.link) as reply:
            reply.begin()
            body = reply.read()
        if reply.status == 200:
            return "OK"
        detail = base64.b64decode(json.loads(body)["details"][0]["value"] + "==")
        return error_details_pb2.ErrorInfo.FromString(detail).reason


class GrpcCall:
    """The same over gRPC."""

    def __init__(self, link, path, token, size):
        self.link, self._h2, self._trailers = link, h2.connection.H2Connection(), None
        self._h2.initiate_connection()
        self._start(path, token, size)

    def again(self, path, token, size):
        """Make another call on the same connection."""
        self._trailers = None
        self._start(path, token, size)
        return self

    def _start(self, path, token, size):
        headers = {":method": "POST", ":scheme": "http", ":authority": "x", ":path": path}
        headers |= {"content-type": "application/grpc", "te": "trailers"}
        headers["authorization"] = f"Bearer {token}"
        self._stream = self._h2.get_next_available_stream_id()
        self._h2.send_headers(self._stream, list(headers.items()))
        self.send(b"\0" + size.to_bytes(4))

    def send(self, data):
        data = memoryview(data)
        while data and self._trailers is None:
            if size := min(self._h2.local_flow_control_window(self._stream), 16_384):
                self._h2.send_data(self._stream, data[:size])
                self.link.sendall(self._h2.data_to_send())
                data = data[size:]
            else:
                self._listen()

    def outcome(self):
        while self._trailers is None:
            self._listen()
        if self._trailers[b"grpc-status"] == b"0":
            return "OK"
        status = base64.b64decode(self._trailers[b"grpc-status-details-bin"] + b"==")
        detail = status_pb2.Status.FromString(status).details[0]
        return error_details_pb2.ErrorInfo.FromString(detail.value).reason

    def _listen(self):
        data = self.link.recv(65_536)
        if not data:
            raise ConnectionResetError
        for event in self._h2.receive_data(data):
            if isinstance(event, h2.events.ResponseReceived | h2.events.TrailersReceived):
                headers = dict(event.headers)
                if b"grpc-status" in headers and event.stream_id == self._stream:
                    self._trailers = headers
        self.link.sendall(self._h2.data_to_send())


CALLS = {"http": HttpCall, "grpc": GrpcCall}
