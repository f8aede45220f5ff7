"""Reads and patches .xlsx packages. It knows nothing of percentages."""
