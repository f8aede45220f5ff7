"""Names the release. The offline page runs the package without the metadata that would tell it."""

VERSION = "0.3.0"
