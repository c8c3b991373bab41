"""The camera's pages: set-up, teaching, and the questions that a picture raises."""
