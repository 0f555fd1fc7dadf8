"""One assignment's facts, kept in step with the folders and with nbgrader's tables."""
