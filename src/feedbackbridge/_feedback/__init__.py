"""The rules by which feedback becomes learned state, as pure functions. The ledger loads and writes."""
