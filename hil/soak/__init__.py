"""The fault simulator: the real table on virtual time, judged by one who knows the cards and chips."""
