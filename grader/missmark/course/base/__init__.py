"""The course, its record, deadlines, and the function that gives a score."""
