"""Our own assignments: their variants, their notebooks, and the answers typed into them."""
