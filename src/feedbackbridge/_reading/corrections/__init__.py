"""A correction becomes an outcome, and a fact at the vendor."""
