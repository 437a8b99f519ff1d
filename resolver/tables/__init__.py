"""Read files, profile columns, normalise values and write exports."""
