"""Turns the bytes of an input, in any format, into a book."""
