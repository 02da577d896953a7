"""Removes data: for a person, after a vendor's delete, and by age."""
