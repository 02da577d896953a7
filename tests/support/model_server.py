"""An OpenAI-style model endpoint on loopback, so that real engines run with no API key.

Embeddings are real (MiniLM, 384 dimensions). Chat is scripted:

    with ModelServer() as models:
        models.script(tool_call("search", query="Ana"), "She lives in Porto.")
        ...                        # point the engine at models.url
        models.prompts[-1].text    # what the engine sent

Run `python -m tests.support.model_server PORT` for one that stands alone.
"""

import base64
import json
import sys
import threading
import uuid
from collections import deque
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from feedbackbridge.local import DIMENSIONS
from tests.support.embedding import text_embedder

__all__ = ["CHAT_MODEL", "DIMENSIONS", "EMBEDDING_MODEL", "ModelServer", "Prompt", "fill", "tool_call"]

# Names for which engines need no tokenizer download.
CHAT_MODEL = "gpt-4o-mini"
EMBEDDING_MODEL = "text-embedding-3-small"
DEFAULT_ANSWER = "A scripted answer."

_embedding = threading.Lock()


@dataclass(frozen=True)
class Prompt:
    """One chat request."""

    body: dict

    @property
    def messages(self):
        return self.body["messages"]

    @property
    def text(self):
        return "\n".join(_text(message.get("content")) for message in self.messages)

    @property
    def schema(self):
        """The JSON schema that the reply must fit, if any."""
        if tool := self.forced_tool:
            return tool.get("parameters", {})
        return (self.body.get("response_format") or {}).get("json_schema", {}).get("schema")

    @property
    def forced_tool(self):
        choice = self.body.get("tool_choice")
        if not isinstance(choice, dict):
            return None
        tools = (tool["function"] for tool in self.body["tools"])
        return next(tool for tool in tools if tool["name"] == choice["function"]["name"])


@dataclass(frozen=True)
class ToolCall:
    name: str
    arguments: dict


def tool_call(name, /, **arguments):
    return ToolCall(name, arguments)


def fill(schema, root=None):
    """The smallest value that fits a JSON schema."""
    root = root or schema
    if "$ref" in schema:
        _, section, name = schema["$ref"].split("/")
        return fill(root[section][name], root)
    for key in ("const", "default"):
        if key in schema:
            return schema[key]
    if "enum" in schema:
        return schema["enum"][0]
    if options := schema.get("anyOf") or schema.get("oneOf") or schema.get("allOf"):
        return None if {"type": "null"} in options else fill(options[0], root)
    kind = schema.get("type", "object")
    match kind[0] if isinstance(kind, list) else kind:
        case "object":
            return {name: fill(part, root) for name, part in schema.get("properties", {}).items()}
        case "array":
            return [fill(schema.get("items", {}), root) for _ in range(schema.get("minItems", 0))]
        case "integer" | "number":
            return schema.get("minimum", 0)
        case "string":
            return DEFAULT_ANSWER
        case "boolean":
            return False
    return None


class ModelServer:
    """A reply is text, a dict (sent as JSON), a `tool_call`, a list of them, or a function from the
    `Prompt` to one of those. Each request takes the next scripted reply, else asks `respond`. None means
    the default: the requested schema filled in, or a fixed sentence.
    """

    def __init__(self, port=0, respond=None):
        self.respond = respond
        self.prompts = []
        self._script = deque()
        self._server = ThreadingHTTPServer(("127.0.0.1", port), _Handler)
        self._server.models = self
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"

    def __enter__(self):
        text_embedder()
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def script(self, *replies):
        self._script.extend(replies)

    def reset(self):
        self._script.clear()
        self.prompts.clear()

    def _message(self, prompt):
        self.prompts.append(prompt)
        try:
            reply = self._script.popleft()
        except IndexError:
            reply = self.respond
        if callable(reply):
            reply = reply(prompt)
        if reply is None:
            reply = DEFAULT_ANSWER if prompt.schema is None else fill(prompt.schema)
        if isinstance(reply, dict):
            tool = prompt.forced_tool
            reply = ToolCall(tool["name"], reply) if tool else json.dumps(reply)
        if isinstance(reply, str):
            return {"role": "assistant", "content": reply}
        calls = [
            {
                "index": index,
                "id": f"call_{uuid.uuid4().hex[:24]}",
                "type": "function",
                "function": {"name": call.name, "arguments": json.dumps(call.arguments)},
            }
            for index, call in enumerate(reply if isinstance(reply, list) else [reply])
        ]
        return {"role": "assistant", "content": None, "tool_calls": calls}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        if not self.path.rstrip("/").endswith("/models"):
            return self.send_error(404)
        models = [
            {"id": name, "object": "model", "created": 0, "owned_by": "tests"}
            for name in (CHAT_MODEL, EMBEDDING_MODEL)
        ]
        return self._send(json.dumps({"object": "list", "data": models}))

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path.endswith("/embeddings"):
            self._embed(body)
        elif self.path.endswith("/chat/completions"):
            self._chat(body)
        else:
            self.send_error(404)

    def _embed(self, body):
        texts = [body["input"]] if isinstance(body["input"], str) else body["input"]
        with _embedding:
            vectors = [vector.astype("<f4") for vector in text_embedder().embed(texts)]
        packed = body.get("encoding_format") == "base64"
        data = [
            {
                "object": "embedding",
                "index": index,
                "embedding": base64.b64encode(vector.tobytes()).decode() if packed else vector.tolist(),
            }
            for index, vector in enumerate(vectors)
        ]
        usage = {"prompt_tokens": 1, "total_tokens": 1}
        self._send(json.dumps({"object": "list", "model": body["model"], "data": data, "usage": usage}))

    def _chat(self, body):
        message = self.server.models._message(Prompt(body))
        choice = {"index": 0, "finish_reason": "tool_calls" if "tool_calls" in message else "stop"}
        reply = {
            "id": f"chatcmpl-{uuid.uuid4().hex}",
            "created": 0,
            "model": body["model"],
            "usage": {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2},
        }
        if body.get("stream"):
            chunk = reply | {"object": "chat.completion.chunk", "choices": [choice | {"delta": message}]}
            self._send(f"data: {json.dumps(chunk)}\n\ndata: [DONE]\n\n", "text/event-stream")
        else:
            whole = reply | {"object": "chat.completion", "choices": [choice | {"message": message}]}
            self._send(json.dumps(whole))

    def _send(self, text, content_type="application/json"):
        payload = text.encode()
        self.send_response(200)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(payload)))
        self.end_headers()
        self.wfile.write(payload)

    def log_message(self, *_):
        pass


def _text(content):
    if isinstance(content, list):
        return "\n".join(part.get("text", "") for part in content)
    return content or ""


if __name__ == "__main__":
    with ModelServer(int(sys.argv[1])):
        threading.Event().wait()
