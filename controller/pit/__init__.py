"""Reading closed rounds."""
