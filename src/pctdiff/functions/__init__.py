"""The worksheet functions and their formulas are defined here."""
