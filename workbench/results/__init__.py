"""The base of every result, its report, and the file format."""
