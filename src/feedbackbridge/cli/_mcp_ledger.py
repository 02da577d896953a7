"""The default ledger of `feedbackbridge mcp`. Desktop clients start it in any folder, even read-only."""

import hashlib
import json
import os
import re
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import urlsplit

import platformdirs

from .._ledger.backends.location import ENVIRONMENT_VARIABLE, earlier_default
from .._runtime.telemetry import log

# Servers that take their store from the environment, and so have one command for all their stores.
_STORE_VARIABLES = (
    "MEMORY_FILE_PATH",
    "BASIC_MEMORY_HOME",
    "BASIC_MEMORY_CONFIG_DIR",
    "BASIC_MEMORY_MCP_PROJECT",
    "DATA_ROOT_DIRECTORY",
    "MEM0_DEFAULT_USER_ID",
)
_VERSION = re.compile(r"(?<=\w)(@|==)(latest|v?\d[\w.-]*)$")
_SCRIPTS = (".py", ".js", ".mjs", ".ts")


def server_ledger(
    *, name: str | None, command: Sequence[str] | None, url: str | None, client: str | None, data: Path | None
) -> str:
    """Gives one file in the data folder for each server, the same at every start."""
    if given := os.environ.get(ENVIRONMENT_VARIABLE):
        return given
    identity = ["name", name] if name else _identity(command, url, client, data)
    # A digest, since a command or a URL may hold a key.
    digest = hashlib.sha256(json.dumps(identity).encode()).hexdigest()[:16]
    path = platformdirs.user_data_path("feedbackbridge") / "mcp" / f"{digest}.db"
    if not path.exists() and (earlier := earlier_default()).exists():
        # An empty ledger would serve all that this one withholds.
        log.warning("Using the ledger of release 0.1, %s. Name another with --ledger.", earlier)
        return str(earlier)
    log.warning("The ledger is %s. Give that to other commands as --ledger.", path)
    return str(path)


def _identity(
    command: Sequence[str] | None, url: str | None, client: str | None, data: Path | None
) -> list[str]:
    if command:
        # Upgrading or moving the program leaves its store as it was.
        arguments = [
            os.path.realpath(each) if each.endswith(_SCRIPTS) else _VERSION.sub("", each)
            for each in command[1:]
        ]
        settings = [f"{name}={os.environ[name]}" for name in _STORE_VARIABLES if os.environ.get(name)]
        return ["command", Path(command[0]).stem, *arguments, *settings]
    if url:
        parts = urlsplit(url)
        return ["url", parts.netloc.rpartition("@")[2].lower(), parts.path.rstrip("/"), parts.query]
    if client:
        module = re.split(r"[.:]", client)[0]
        is_local = Path(f"{module}.py").exists() or Path(module).is_dir()
        return ["client", client, str(Path.cwd()) if is_local else ""]
    return ["embedded", str(data.expanduser().resolve()) if data else ""]
