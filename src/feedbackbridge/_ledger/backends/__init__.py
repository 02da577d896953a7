"""SQLite and PostgreSQL behind the one `Database` protocol."""
