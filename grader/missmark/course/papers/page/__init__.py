"""A paper as one web page, for a student who has no Python."""
