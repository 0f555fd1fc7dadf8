"""Courses. docs/contributing.md has the map."""
