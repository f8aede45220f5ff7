"""These modules make the new columns: their places, headers, formulas and looks."""
