"""A throwaway PgBouncer in transaction mode, in front of the tests' PostgreSQL cluster."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from .postgres import PASSWORD

MISSING = "PgBouncer was not found. On Debian: apt-get install pgbouncer."


@contextmanager
def pgbouncer(cluster, url, *, server_connections):
    """Yields a URL that leads through it to the database at `url`."""
    program = shutil.which("pgbouncer", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
    if program is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(MISSING)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with tempfile.TemporaryDirectory(prefix="feedbackbridge-pgbouncer-") as name:
        folder = Path(name)
        folder.chmod(0o755)
        (folder / "users").write_text(f'"ledger" "{PASSWORD}"\n')
        (folder / "pgbouncer.ini").write_text(
            f"[databases]\n* = host=127.0.0.1 port={cluster.port}\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
            "auth_type = md5\nauth_file = users\n"
            f"pool_mode = transaction\ndefault_pool_size = {server_connections}\nserver_round_robin = 1\n"
        )
        # It refuses to run as root.
        user = {"user": "nobody"} if os.geteuid() == 0 else {}
        with (
            (folder / "log").open("wb") as log,
            subprocess.Popen([program, "pgbouncer.ini"], cwd=folder, stderr=log, **user) as process,
        ):
            try:
                deadline = time.monotonic() + 60
                while f"listening on 127.0.0.1:{port}" not in (said := (folder / "log").read_text()):
                    assert process.poll() is None and time.monotonic() < deadline, said
                    time.sleep(0.01)
                yield url.replace(f":{cluster.port}/", f":{port}/")
            finally:
                process.kill()
