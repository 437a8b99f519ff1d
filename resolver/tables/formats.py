"""The formats that tables are written in. Light to import, for the command line's help."""

from enum import StrEnum


class Format(StrEnum):
    """A format, by its file ending."""

    CSV = "csv"
    XLSX = "xlsx"
    PARQUET = "parquet"
