"""The `uth` command, one file for each subcommand."""
