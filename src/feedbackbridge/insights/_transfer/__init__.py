"""Files into and out of a ledger."""
