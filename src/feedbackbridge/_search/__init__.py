"""Turns a request to rank into a recorded recall."""
