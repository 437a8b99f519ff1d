"""What is estimated from a table before any pair is scored. It needs no labels."""
