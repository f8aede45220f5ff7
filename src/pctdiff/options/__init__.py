"""The options of a run are declared, read and checked here."""
