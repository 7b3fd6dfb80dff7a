"""The rigs that a scenario can run on."""
