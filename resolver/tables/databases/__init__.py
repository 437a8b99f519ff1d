"""Name a database and connect to it. `database_rows` reads it, and `writing.database` writes."""
