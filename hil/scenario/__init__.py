"""Scenarios: reading one, running it on a rig, and reporting how it went."""
