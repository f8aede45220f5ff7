"""Lines up two versions of a workbook, finds what changed, and shows it."""
