"""A loopback relay to a test's own server, which counts round trips, and can delay them or go silent."""

import asyncio
import threading
from contextlib import suppress


class Relay:
    def __init__(self, target_port, delay=0.0):
        self.delay = delay
        self.round_trips = 0
        self.connections = 0
        self.silent = False
        self._target_port = target_port
        self._ready = threading.Event()
        self._thread = threading.Thread(target=asyncio.run, args=(self._serve(),), daemon=True)

    def __enter__(self):
        self._thread.start()
        self._ready.wait()
        return self

    def __exit__(self, *details):
        self._loop.call_soon_threadsafe(self._done.set)
        self._thread.join()

    def reroute(self, url):
        return url.replace(f":{self._target_port}/", f":{self.port}/")

    async def _serve(self):
        self._loop, self._done = asyncio.get_running_loop(), asyncio.Event()
        server = await asyncio.start_server(self._join, "127.0.0.1", 0)
        self.port = server.sockets[0].getsockname()[1]
        self._ready.set()
        await self._done.wait()
        server.close()

    async def _join(self, from_client, to_client):
        self.connections += 1
        from_server, to_server = await asyncio.open_connection("127.0.0.1", self._target_port)
        answered = True

        async def pump(reader, writer):
            nonlocal answered
            try:
                while data := await reader.read(2**16):
                    if self.silent:
                        continue
                    # A round trip starts whenever the client speaks after the server has.
                    begins, answered = answered and reader is from_client, reader is from_server
                    self.round_trips += begins
                    if begins and self.delay:
                        await asyncio.sleep(self.delay)
                    writer.write(data)
            finally:
                writer.close()

        with suppress(asyncio.CancelledError):
            await asyncio.gather(
                pump(from_client, to_server), pump(from_server, to_client), return_exceptions=True
            )
