"""The review queue: what an operator should look at, and what they decide."""
