"""What each event does to the state. Every handler works on a draft that `step` may throw away."""
