"""The queries behind `insights`. Each takes a session, and gives plain rows."""
