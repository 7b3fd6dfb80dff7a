"""What each event does to the state. Every handler works on a draft that `step` may throw away.

`felt` and `holds` only read the state: what the chips mean, and why a round is held.
"""
