"""A small memory server with no preset. Run as a script, it serves stdio."""

import json
import os
import sys
from pathlib import Path

import anyio
from mcp import MCPError, types
from mcp.server import Server
from mcp.server.stdio import stdio_server

NOTES = [{"id": f"n{n}", "text": f"Note {n} on deploying."} for n in range(200)]
INSTRUCTIONS = "Search before you answer."
NAME_FORM = {"type": "object", "properties": {"name": {"type": "string"}}}


def text(*blocks, structured=None, **more):
    content = [types.TextContent(text=each if isinstance(each, str) else json.dumps(each)) for each in blocks]
    return types.CallToolResult(content=content, structured_content=structured, **more)


def both(hits):
    document = {"results": hits, "count": len(hits)}
    return text(document, structured=document)


def tool(name, output_schema=None, **properties):
    schema = {"type": "object", "properties": properties}
    return types.Tool(name=name, input_schema=schema, output_schema=output_schema)


class Toy:
    """`shape` turns the hits into a result. `calls` keeps the arguments of each search."""

    def __init__(self, shape=both, *, notes=NOTES, output_schema=None, **arguments):
        self.shape, self.notes, self.calls = shape, notes, []
        arguments = {"query": {"type": "string"}, "limit": {"type": "integer", "default": 3}, **arguments}
        taken = {name: schema for name, schema in arguments.items() if schema is not None}
        self.tools = [tool("find", output_schema, **taken), *map(tool, ("echo", "ask", "about", "crash"))]

    def server(self):
        async def list_tools(context, params):
            if params and params.cursor:
                return types.ListToolsResult(tools=self.tools[2:])
            return types.ListToolsResult(tools=self.tools[:2], next_cursor="rest")

        def answering(result):
            async def handler(context, params):
                return result(params)

            return handler

        return Server(
            "toy",
            version="1.2",
            instructions=INSTRUCTIONS,
            on_list_tools=list_tools,
            on_call_tool=self.call,
            on_list_prompts=answering(
                lambda _: types.ListPromptsResult(prompts=[types.Prompt(name="greet")])
            ),
            on_get_prompt=answering(
                lambda params: types.GetPromptResult(
                    messages=[types.PromptMessage(role="user", content=text(params.arguments).content[0])]
                )
            ),
            on_list_resources=answering(
                lambda _: types.ListResourcesResult(resources=[types.Resource(name="one", uri="toy://one")])
            ),
            on_list_resource_templates=answering(
                lambda _: types.ListResourceTemplatesResult(
                    resource_templates=[types.ResourceTemplate(name="any", uri_template="toy://{id}")]
                )
            ),
            on_read_resource=answering(
                lambda params: types.ReadResourceResult(
                    contents=[types.TextResourceContents(uri=params.uri, text="Read.")]
                )
            ),
            on_completion=answering(
                lambda params: types.CompleteResult(completion={"values": [params.argument.value + "na"]})
            ),
        )

    async def call(self, context, params):
        arguments = params.arguments or {}
        match params.name:
            case "find":
                self.calls.append(arguments)
                size, page = int(arguments.get("limit", 3)), arguments.get("page", 1)
                return self.shape(self.notes[size * (page - 1) : size * page])
            case "echo" | "memory_feedback":
                await context.session.report_progress(1, 2, "half")
                return text(arguments, structured={"trace": (context.meta or {}).get("trace")})
            case "ask" if context.session.can_send_request:
                answer = await context.session.elicit_form("Who?", NAME_FORM, context.request_id)
                return text(answer.content["name"])
            case "ask" if params.input_responses:
                return text(params.input_responses["who"].content["name"])
            case "ask":
                form = types.ElicitRequestFormParams(message="Who?", requested_schema=NAME_FORM)
                return types.InputRequiredResult(input_requests={"who": types.ElicitRequest(params=form)})
            case "about":
                client = context.session.client_params.client_info.name
                return text(
                    {"client": client, "pid": os.getpid(), "env": os.environ.get(arguments.get("env", ""))}
                )
            case "crash":
                os._exit(1)
        raise MCPError(types.INVALID_PARAMS, f"No tool {params.name}.")


async def _serve_stdio(server):
    async with stdio_server() as streams:
        await server.run(*streams, server.create_initialization_options())


if __name__ == "__main__":
    anyio.run(_serve_stdio, Toy(notes=json.loads(sys.argv[1]) if sys.argv[1:] else NOTES).server())

COMMAND = [sys.executable, str(Path(__file__))]
