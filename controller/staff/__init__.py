"""People, their PINs and their sessions."""
