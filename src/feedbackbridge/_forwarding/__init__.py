"""Delivers outcomes to the vendors' own feedback routes. Private."""

from .forwarder import Forwarder

__all__ = ["Forwarder"]
