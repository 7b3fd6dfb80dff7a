"""The device's end of each wire."""
