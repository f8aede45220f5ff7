"""The command line has one file for each command. Heavy imports stay inside the functions."""
