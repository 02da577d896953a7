"""Streamed answers from FastAPI, recorded as they end and rated later by their message id.

A generator runs only as the response is sent, after the handler has returned. So either open the turn
inside the generator, or hand the generator to `turn.stream`. Both work for sync and async generators.
"""

import tempfile
import uuid
from pathlib import Path

from fastapi import FastAPI, HTTPException
from fastapi.responses import StreamingResponse
from fastapi.testclient import TestClient

from feedbackbridge import Bridge, Candidate, UnknownTargetError, insights

MEMORIES = [Candidate("m1", "Ana lives in Lisbon"), Candidate("m2", "Ana moved to Porto in May")]


def make_app(bridge):
    app = FastAPI()

    def agent(user, question):
        yield "Let me look. "
        # With a wrapped client, this is your usual memory.search(...).
        yield bridge.rank(question, MEMORIES, scope=user, k=2).items[0].text

    # In your app, `user` is the signed-in user. In the turn id, it keeps one from rating another's answers.
    @app.post("/chat")
    def chat(user: str, question: str):
        message_id = uuid.uuid4().hex

        def answer():
            with bridge.turn(f"{user}:{message_id}", user=user) as turn:
                said = []
                for chunk in agent(user, question):
                    said.append(chunk)
                    yield chunk
                bridge.record_answer(turn.id, "".join(said))

        return StreamingResponse(answer(), headers={"X-Message-Id": message_id})

    async def async_agent(user, question):
        yield "Let me look. "
        yield (await bridge.arank(question, MEMORIES, scope=user, k=2)).items[0].text

    @app.post("/agent")
    async def run_agent(user: str, question: str):
        message_id = uuid.uuid4().hex
        turn = bridge.turn(f"{user}:{message_id}", user=user)

        async def answer():
            said = []
            async for chunk in async_agent(user, question):
                said.append(chunk)
                yield chunk
            await bridge.arecord_answer(turn.id, "".join(said))

        return StreamingResponse(turn.stream(answer()), headers={"X-Message-Id": message_id})

    @app.post("/thumbs")
    async def thumbs(user: str, message_id: str, up: bool):
        try:
            receipt = await bridge.aoutcome(f"{user}:{message_id}", up, rater=user)
        except UnknownTargetError:
            raise HTTPException(404, "no such message") from None
        return {"recalls": len(receipt.recall_ids)}

    return app


def main():
    with (
        tempfile.TemporaryDirectory() as folder,
        Bridge(Path(folder, "ledger.db")) as bridge,
        TestClient(make_app(bridge)) as browser,
    ):
        for path in ("/chat", "/agent"):
            reply = browser.post(path, params={"user": "ana", "question": "Where does Ana live?"})
            thumb = {"user": "ana", "message_id": reply.headers["X-Message-Id"], "up": True}
            rated = browser.post("/thumbs", params=thumb).json()
            print(f"{path} streamed {reply.text!r}, and the thumb rated {rated}.")
            assert rated == {"recalls": 1}
        assert insights.stats(bridge).answered_share == 1


if __name__ == "__main__":
    main()
