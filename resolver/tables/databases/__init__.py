"""Read tables from databases and write results to them. SQLAlchemy is imported only when needed."""
