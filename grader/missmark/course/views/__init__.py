"""What pages are made of: templates, and views of a problem or a cell."""
