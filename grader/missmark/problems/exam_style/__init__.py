"""Problems asked as the professional exams ask them: one question, no steps, five options."""
