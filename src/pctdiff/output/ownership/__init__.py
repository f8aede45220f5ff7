"""These modules recognise what an earlier run wrote, so that only that is replaced."""
