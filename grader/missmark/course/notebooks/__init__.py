"""Reading notebooks, recognising them, and matching and restoring their cells."""
