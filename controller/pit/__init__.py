"""The pit: what tables file with it, and recall, reports and checks over that."""
