"""Finds what is wrong with the memories that a vendor stores."""
