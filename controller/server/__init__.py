"""The server's end of the link. A lone table runs it in its own process."""
