"""The help desk's notes as a memory server over stdio. Run it as a module."""

import anyio

from tests.mcp_server.toy import Toy, _serve_stdio
from tests.support import desk


class Desk(Toy):
    async def call(self, context, params):
        topic = params.arguments["query"].split()[-1].rstrip("?")
        self.notes = [{"id": each.id, "text": each.text, "score": each.score} for each in desk.found(topic)]
        return await super().call(context, params)


if __name__ == "__main__":
    anyio.run(_serve_stdio, Desk().server())
