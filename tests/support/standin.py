"""A loopback JSON server that stands in for a hosted service, so that its real SDK can be driven.

class Notes(StandIn):
    @route("POST", "/v1/{folder}/search")
    def search(self, request, folder):
        return {"hits": [text for text, _ in by_overlap(request.json["query"], self.texts[folder])]}

with Notes() as server:
    server.fail(429, retry_after=1, path="/search")
    client = NotesClient(base_url=server.url)
"""

import contextlib
import json
import re
import socket
import threading
import traceback
from dataclasses import dataclass
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit


@dataclass
class Request:
    method: str
    path: str
    query: dict[str, str]
    headers: Message
    json: Any
    status: int | None = None
    """What it was answered with; None if the connection was dropped."""
    applied: bool = False
    """Its route ran and did not refuse it."""


class Reply(Exception):
    """Return or raise it from a route to answer with something other than 200."""

    def __init__(self, status, body=None, headers=None):
        self.status, self.body, self.headers = status, body, headers or {}


@dataclass(eq=False)
class _Failure:
    reply: Reply | None
    path: str
    method: str | None
    applied: bool


def route(method, pattern):
    """Each `{name}` in the pattern is one path segment, passed to the method by keyword."""

    def mark(function):
        expression = re.compile(re.sub(r"\{(\w+)\}", r"(?P<\1>[^/]+)", pattern))
        function.routes = [*getattr(function, "routes", []), (method, expression)]
        return function

    return mark


def by_overlap(query, items, text=str):
    """Every (item, score in 0..1), best first, by the words shared with the query. Ties keep their order."""

    def words(sentence):
        return {word.removesuffix("s") for word in re.findall(r"\w+", sentence.casefold())}

    asked = words(query)
    held = [(item, words(text(item))) for item in items]
    scored = [(item, round(len(asked & own) / max(len(asked | own), 1), 6)) for item, own in held]
    return sorted(scored, key=lambda pair: -pair[1])


class StandIn:
    """Routes run one at a time, so they need no locks. State and the port outlive `stop`."""

    def __init__(self):
        self.requests, self.port = [], None
        self._lock = threading.RLock()
        self._failures = []
        self._crashes = []
        self._server = self._reserved = None

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    def received(self, path="", method=None):
        """The requests whose path contains `path`, refused ones too."""
        with self._lock:
            return [each for each in self.requests if path in each.path and method in (None, each.method)]

    def fail(self, status, *, times=1, path="", method=None, retry_after=None, body=None, applied=False):
        """Scripts the answer to the next requests whose path contains `path`.

        A `status` of None drops the connection. With `applied`, the route runs first and its answer is lost.
        """
        headers = {} if retry_after is None else {"Retry-After": str(retry_after)}
        reply = status and Reply(status, {"message": "scripted failure"} if body is None else body, headers)
        with self._lock:
            self._failures += [_Failure(reply, path, method, applied)] * times

    def recover(self):
        """Drops the scripted failures that are left."""
        with self._lock:
            self._failures.clear()

    def start(self):
        if self._reserved is None:
            self._reserved = _reserve_port()
            self.port = self._reserved.getsockname()[1]
        self._server = _Server(self)
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def stop(self):
        """Connections are refused until `start`, and open ones are cut."""
        server, self._server = self._server, None
        if server is not None:
            server.shutdown()
            server.server_close()
            for connection in list(server.connections):
                with contextlib.suppress(OSError):
                    connection.shutdown(socket.SHUT_RDWR)

    def __enter__(self):
        return self.start()

    def __exit__(self, *details):
        self.stop()
        self._reserved.close()
        self._reserved = None
        assert not self._crashes, f"A route of the stand-in crashed:\n{self._crashes[0]}"

    def _answer(self, request):
        with self._lock:
            self.requests.append(request)
            due = (each for each in self._failures if each.method in (None, request.method))
            failure = next((each for each in due if each.path in request.path), None)
            if failure is None or failure.applied:
                reply = self._dispatch(request)
                request.applied = reply.status < 400
            if failure is not None:
                self._failures.remove(failure)
                reply = failure.reply
            if reply is None:
                return None
            request.status = reply.status
            return reply.status, reply.headers, b"" if reply.body is None else json.dumps(reply.body).encode()

    def _dispatch(self, request):
        for name in dir(type(self)):
            for method, expression in getattr(getattr(type(self), name), "routes", ()):
                if method == request.method and (match := expression.fullmatch(request.path)):
                    segments = {key: unquote(value) for key, value in match.groupdict().items()}
                    try:
                        answer = getattr(self, name)(request, **segments)
                    except Reply as reply:
                        return reply
                    except Exception:
                        self._crashes.append(traceback.format_exc())
                        return Reply(500, {"message": "the stand-in crashed"})
                    return answer if isinstance(answer, Reply) else Reply(200, answer)
        return Reply(404, {"message": f"no route for {request.method} {request.path}"})


def _reserve_port():
    """Bound but not listening, so that no other test is given the port while the server is down."""
    reserved = socket.socket()
    reserved.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, 1)
    reserved.bind(("127.0.0.1", 0))
    return reserved


class _Server(ThreadingHTTPServer):
    allow_reuse_port = True
    request_queue_size = 128

    def __init__(self, stand_in):
        self.stand_in, self.connections = stand_in, set()
        super().__init__(("127.0.0.1", stand_in.port), _Handler)

    def process_request(self, request, client_address):
        self.connections.add(request)
        super().process_request(request, client_address)

    def shutdown_request(self, request):
        self.connections.discard(request)
        super().shutdown_request(request)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with contextlib.suppress(ConnectionError):
            super().handle()

    def _serve(self):
        address, body = urlsplit(self.path), self.rfile.read(int(self.headers.get("Content-Length", 0)))
        parsed = json.loads(body) if body and "json" in self.headers.get_content_type() else None
        request = Request(self.command, address.path, dict(parse_qsl(address.query)), self.headers, parsed)
        if (answer := self.server.stand_in._answer(request)) is None:
            self.close_connection = True
            return
        status, headers, content = answer
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", **headers}.items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = _serve

    def log_message(self, *details):
        pass
