"""What a running table or server watches of its own machine: its stores, disk, backups and certificates."""
