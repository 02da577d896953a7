"""Tries a bridge on the chats of the past."""
