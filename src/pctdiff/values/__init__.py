"""These modules read values as cells hold them and as people type them."""
