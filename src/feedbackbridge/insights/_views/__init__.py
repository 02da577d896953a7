"""What a ledger holds, as plain values."""
