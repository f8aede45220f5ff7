"""These modules pair the rows of tables, and put each pair side by side."""
