"""Turns a call on a vendor's client into a request to rank."""
