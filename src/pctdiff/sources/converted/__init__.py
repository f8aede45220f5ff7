"""Reads .xls, .xlsb and .ods files, each of which becomes a new workbook of its values."""
