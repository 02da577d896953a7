"""The one server that the proxy speaks to, and what may cross to it and back."""

import re
import time
from collections.abc import AsyncIterator, Iterable, Iterator
from contextlib import asynccontextmanager, contextmanager
from urllib.parse import unquote

import aiohttp
from yarl import URL

from feedbackbridge import InvalidInputError

from ..._wire import Headers, Reply, Request

MAX_REPLY = 64 * 2**20
"""For a reply that is read. One that only passes through is streamed, and has no limit."""

_CONNECT_SECONDS = 5
_IDLE_SECONDS = 4  # uvicorn, which serves self-hosted Mem0, closes an idle connection after 5
_HOP_BY_HOP = {
    *("connection", "keep-alive", "proxy-authenticate", "proxy-authorization", "proxy-connection"),
    *("te", "trailer", "transfer-encoding", "upgrade"),
}
# These describe the vendor's bytes, which are not the caller's once we have read and changed them.
_ABOUT_REQUESTED_BYTES = {"accept-encoding", "if-none-match", "if-modified-since", "range"}
_ABOUT_SENT_BYTES = {"content-length", "content-encoding", "content-md5", "content-digest", "etag"}
_NOT_ADDED = ("Accept", "Accept-Encoding", "Content-Type", "User-Agent")


class ProxyError(Exception):
    """The proxy's own answer. Its message quotes nothing of the request."""

    def __init__(self, status: int, code: str, message: str) -> None:
        super().__init__(message)
        self.status, self.code = status, code


def end_to_end(raw: Iterable[tuple[bytes, bytes]], encoding: str) -> list[tuple[str, str]]:
    """Leaves out the headers that concern only one connection."""
    headers = [(name.decode("latin-1").lower(), value.decode(encoding, "replace")) for name, value in raw]
    named = {
        each.strip().lower() for name, value in headers if name == "connection" for each in value.split(",")
    }
    return [each for each in headers if each[0] not in _HOP_BY_HOP and each[0] not in named]


def check_path(path: str) -> None:
    """Refuses a path that some server would resolve to one outside the upstream's."""
    if not path.startswith("/") or {".", ".."} & set(re.split(r"[/\\;]", unquote(path))):
        raise ProxyError(400, "invalid_path", "The path must start with / and have no . or .. segment.")


class Upstream:
    def __init__(self, address: str) -> None:
        try:
            url = URL(address.strip())
        except ValueError:
            url = URL()
        if url.scheme not in ("http", "https") or not url.host or re.search(r"[@?#\s]", address.strip()):
            # Not quoted, since it may hold a password.
            raise InvalidInputError(
                "The upstream must be an http:// or https:// address with no user, password or query, "
                "such as https://api.mem0.ai. Each caller sends their own key."
            )
        self.address = str(url).rstrip("/")
        self._url, self._prefix = url, url.raw_path.rstrip("/")
        self._session: aiohttp.ClientSession

    @asynccontextmanager
    async def connected(self) -> AsyncIterator[None]:
        # With a limit on connections, calls that hang would make the others wait for one.
        pool = aiohttp.TCPConnector(limit=0, keepalive_timeout=_IDLE_SECONDS)
        # A jar would hand one caller's cookies to the next.
        async with aiohttp.ClientSession(
            connector=pool, cookie_jar=aiohttp.DummyCookieJar(), skip_auto_headers=_NOT_ADDED
        ) as self._session:
            yield

    async def open(self, request: Request, seconds: float) -> tuple[aiohttp.ClientResponse, Headers]:
        """Starts a reply whose bytes are left as they are. `seconds` limits each silence."""
        timeout = aiohttp.ClientTimeout(connect=min(seconds, _CONNECT_SECONDS), sock_read=seconds)
        with _as_proxy_errors():
            response = await self._start(request, timeout, decompress=False)
        return response, self._headers_of(response)

    async def fetch(self, request: Request, seconds: float) -> Reply:
        headers = [each for each in request.headers if each[0] not in _ABOUT_REQUESTED_BYTES]
        request = request._replace(headers=[*headers, ("accept-encoding", "gzip")])
        timeout, body = aiohttp.ClientTimeout(total=seconds, connect=_CONNECT_SECONDS), bytearray()
        with _as_proxy_errors():
            async with await self._start(request, timeout, decompress=True) as response:
                async for chunk in response.content.iter_any():
                    body += chunk
                    if len(body) > MAX_REPLY:
                        message = f"The upstream's reply is over {MAX_REPLY:,} bytes. Ask for fewer results."
                        raise ProxyError(502, "reply_too_large", message)
        kept = [each for each in self._headers_of(response) if each[0] not in _ABOUT_SENT_BYTES]
        return Reply(response.status, kept, bytes(body))

    async def _start(
        self, request: Request, timeout: aiohttp.ClientTimeout, *, decompress: bool
    ) -> aiohttp.ClientResponse:
        check_path(request.path)
        url = URL.build(
            scheme=self._url.scheme,
            authority=self._url.raw_authority,
            path=self._prefix + request.path,
            query_string=request.query,
            encoded=True,
        )
        return await self._session.request(
            request.method,
            url,
            headers=list(request.headers),
            data=request.body or None,
            timeout=timeout,
            allow_redirects=False,
            auto_decompress=decompress,
        )

    def _headers_of(self, response: aiohttp.ClientResponse) -> Headers:
        return [
            (name, self._through_us(value) if name == "location" else value)
            for name, value in end_to_end(response.raw_headers, "latin-1")
        ]

    def _through_us(self, location: str) -> str:
        """Keeps a client that follows a redirect from going round the proxy."""
        for base in (self.address, self._prefix):
            if location.startswith(f"{base}/") and not location.startswith(f"{base}//"):
                return location.removeprefix(base)
        return location


class Line:
    """Sends for one caller, whose wait has one limit however many requests it takes."""

    def __init__(self, upstream: Upstream, seconds: float) -> None:
        self._upstream, self._seconds = upstream, seconds
        self._ends_at: float | None = time.monotonic() + seconds

    @property
    def left(self) -> float:
        left = self._seconds if self._ends_at is None else self._ends_at - time.monotonic()
        if left <= 0:
            raise _too_slow()
        return left

    def hang_up(self) -> None:
        """The caller has their reply. The judge's look-ups may come much later."""
        self._ends_at = None

    async def __call__(self, request: Request, seconds: float | None = None) -> Reply:
        return await self._upstream.fetch(request, min(self.left, seconds or self._seconds))


def _too_slow() -> ProxyError:
    return ProxyError(
        504, "upstream_timeout", "The upstream did not answer in time. It may still act on this."
    )


@contextmanager
def _as_proxy_errors() -> Iterator[None]:
    """Keeps the cause, by which the bridge tells a delete that was never sent from one never answered."""
    try:
        yield
    except (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError) as error:
        message = f"The upstream cannot be reached ({type(error).__name__}). Nothing was sent to it."
        raise ProxyError(502, "upstream_unreachable", message) from error
    except TimeoutError as error:
        raise _too_slow() from error
    except aiohttp.ClientError as error:
        raise ProxyError(
            502, "upstream_failed", f"The upstream broke off ({type(error).__name__})."
        ) from error
