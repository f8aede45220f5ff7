"""Works out what a person would compare on a sheet."""
