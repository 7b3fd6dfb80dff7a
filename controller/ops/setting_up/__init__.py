"""What `uth init` finds out and writes: the devices, their wiring, the settings files and a server's certificate."""
