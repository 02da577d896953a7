"""The servers behind `feedbackbridge mcp`. The command is their interface: nothing here is public."""

from .._failures import needing

with needing("mcp", "the package mcp, version 2"):
    from mcp import Client as _Client  # noqa: F401  (absent before version 2)

__all__: list[str] = []
