"""Card readers, sensors and lamps."""
