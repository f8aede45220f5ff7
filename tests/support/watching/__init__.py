"""Sees each workbook that pctdiff writes during a test, in whatever process."""
