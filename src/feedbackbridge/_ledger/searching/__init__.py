"""What a search reads from the ledger, and the record that it and its turn leave."""
