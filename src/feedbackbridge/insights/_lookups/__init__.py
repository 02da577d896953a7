"""Finds turns and memories. Each query follows an index and has a limit, whatever the size of the ledger."""
