"""Starting a course, and keeping its roster."""
