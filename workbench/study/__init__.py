"""A study: the sealed half, the log, and the documents that it writes."""
